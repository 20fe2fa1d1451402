import type { Message } from "../transcript/message";
import { normaliseMessage } from "../transcript/normalise";
import { UsageError } from "../util/errors";
import { isObject } from "../util/json";
import { t } from "../util/translate";
import { notAHistory } from "./formats";
import { foreignShapeOf, FORMAT_OF_SDK, type ForeignShape } from "./shapes";

/**
 * The way in for messages in OpenClaw's shape, from `from` on: refuses them or gives them the types that the engine relies on.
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

function refusal(index: number, { sdk, sign }: ForeignShape): UsageError {
  const found = sdk
    ? t("history[{0}] is in the {1} shape ({2}).", index, sdk, sign)
    : t("history[{0}] is in an unknown shape ({1}).", index, sign);
  const format = FORMAT_OF_SDK.get(sdk);
  const wanted = format
    ? t('Set the option format to "{0}".', format)
    : t("Convert the history to one of the shapes that the option format names.");
  return new UsageError(`${found} ${wanted}`, "history");
}
