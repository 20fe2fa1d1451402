import { UsageError } from "../text/errors";
import { t } from "../text/translate";
import { isObject } from "../transcript/json";
import { foreignShapeOf, type ForeignShape } from "./shapes";

/** Refuses a history that the engine would damage. The messages before `from` have passed already. */
export function checkHistory(history: readonly object[], from = 0): void {
  if (!Array.isArray(history)) throw notAHistory();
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
