import { isContextOverflow as saysOverflow } from "../engine";
import { objectOf, stringOf } from "../util/json";

/** Whether a provider's error, or its message, says that the prompt did not fit the context window. */
export function isContextOverflow(error: unknown): boolean {
  const { message, code } = objectOf(error);
  return saysOverflow(typeof error === "string" ? error : `${stringOf(code)} ${stringOf(message)}`);
}
