/** Input that cannot be read. The message names the cause and is safe to show: it quotes no file content. */
export class InputError extends Error {
  override name = "InputError";
}

/** A wrong call or setting. The message names the key and its valid forms. */
export class UsageError extends Error {
  override name = "UsageError";

  constructor(
    message: string,
    readonly key: string | null = null,
  ) {
    super(message);
  }
}

/** Whether its message is fit to show. */
export const isUsersError = (error: unknown): error is InputError | UsageError =>
  error instanceof InputError || error instanceof UsageError;
