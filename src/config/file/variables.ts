// A variable may have put a secret into a setting. The replay uses its value, and users see the text that names it.
import { mapStrings, replacing, type Rewrite } from "../../util/strings";
import type { Config, Overrides } from "../types";

/** Each text or list item that a variable changed, with the way in which it is written. */
function substitutions(config: Config | null): [value: string, written: string][] {
  return (config?.settings ?? []).flatMap(({ value, written }) => {
    const values = [value].flat();
    return (written ?? []).flatMap((text, index): [string, string][] =>
      text === values[index] ? [] : [[values[index] as string, text]],
    );
  });
}

/** Puts `${NAME}` back in place of its value. */
export const hidingVariables = (config: Config | null): Rewrite =>
  replacing(
    substitutions(config).flatMap(([value, written]) => (value.trim() ? [[value.trim(), written] as const] : [])),
  );

/** The way back, for settings that were shown to a user and return with a change. */
export function withVariables(overrides: Overrides, config: Config | null): Overrides {
  const values = new Map(substitutions(config).map(([value, written]) => [written, value]));
  return mapStrings(overrides, (text) => values.get(text) ?? text);
}

/** The exact reverse of `withVariables`, for settings that are stored. */
export function withoutVariables(overrides: Overrides, config: Config | null): Overrides {
  const written = new Map(substitutions(config));
  return mapStrings(overrides, (text) => written.get(text) ?? text);
}

export const usesVariables = (config: Config | null): boolean => substitutions(config).length > 0;
