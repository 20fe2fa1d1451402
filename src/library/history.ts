import type { Message } from "../transcript/message";
import { normaliseMessage } from "../transcript/normalise";
import { UsageError } from "../util/errors";
import { isObject } from "../util/json";
import { t } from "../util/translate";
import { foreignShapeOf, type ForeignShape } from "./shapes";

/**
 * The one way in for a host's messages, from `from` on: refuses them or gives them the types that the engine relies on.
 * A message with a role of the host's own comes out as a custom one.
 */
export function readHistory(history: readonly object[], from = 0): Message[] {
  if (!Array.isArray(history)) throw notAHistory();
  checkShapes(history, from);
  return history
    .slice(from)
    .map((message) => normaliseMessage(message) ?? normaliseMessage({ ...message, role: "custom" })!);
}

function checkShapes(history: readonly object[], from: number): void {
  let unknown: UsageError | undefined;
  for (let index = from; index < history.length; index++) {
    const message: unknown = history[index];
    if (!isObject(message)) throw notAHistory();
    const shape = foreignShapeOf(message);
    if (shape?.sdk) throw refusal(index, shape);
    // A later message may yet tell which SDK it is.
    if (shape) unknown ??= refusal(index, shape);
  }
  if (unknown) throw unknown;
}

export const notAHistory = (): UsageError =>
  new UsageError(t("history must be an array of message objects."), "history");

function refusal(index: number, { sdk, sign }: ForeignShape): UsageError {
  const found = sdk
    ? t("history[{0}] is in the {1} shape ({2}).", index, sdk, sign)
    : t("history[{0}] is in an unknown shape ({1}).", index, sign);
  const wanted = t(
    "Convert the history to the shape of OpenClaw and pi: roles user, assistant and toolResult, with text, image, thinking and toolCall blocks.",
  );
  return new UsageError(`${found} ${wanted}`, "history");
}
