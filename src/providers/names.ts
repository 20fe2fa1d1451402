import type { Model } from "../transcript/model";

/** A model's names as the table spells them. */
export const lowerCase = ({ provider, id, api }: Model): Model => ({
  provider: provider.trim().toLowerCase(),
  id: id.trim().toLowerCase(),
  api: api.trim().toLowerCase(),
});

/** The maker's own id for a short one that the Claude CLI or a proxy goes by, such as "sonnet-4.6". Any other stays. */
export const makersId = (id: string): string =>
  id.replace(/^(?:opus|sonnet|haiku)-\d(?:[-.]\d)?$/i, (short) => `claude-${short.toLowerCase().replace(".", "-")}`);

/** What a row asks of a model's lower-case names. A name that it leaves out can be anything. */
export type Match = Partial<Record<keyof Model, RegExp>>;

export function matches(match: Match, model: Model): boolean {
  const { provider, id, api } = lowerCase(model);
  return (match.provider?.test(provider) ?? true) && (match.id?.test(id) ?? true) && (match.api?.test(api) ?? true);
}

export const firstMatch = <Row>(rows: readonly [Match, Row][], model: Model): Row | undefined =>
  rows.find(([match]) => matches(match, model))?.[1];
