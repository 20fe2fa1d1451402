import { maskCredentials } from "../util/credentials";
import { isUsersError } from "../util/errors";
import type { Failure } from "./worker/messages";

/** What may be shown or logged of an error. */
export function failureOf(error: unknown): Failure {
  if (isUsersError(error)) return { message: maskCredentials(error.message) };
  if (!(error instanceof Error)) return { trace: typeof error };
  const { name, message, code = "", stack = "" } = error as NodeJS.ErrnoException;
  const frames = stack
    .replace(message, "")
    .split("\n")
    .filter((line) => line.startsWith("    at "));
  return { trace: maskCredentials([`${name} ${code}`.trim(), ...frames].join("\n")) };
}
