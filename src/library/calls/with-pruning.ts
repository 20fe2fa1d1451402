import { checkForm, checkOptions, FUNCTION } from "../check-options";
import { Conversations } from "./conversations";
import { CALL_OPTIONS, type CallOptions } from "./options";

export interface WrapperOptions<M, Rest extends unknown[]> extends CallOptions {
  /** Names the conversation of a call, from its arguments. Without a name, its history tells which it continues. */
  conversation?(history: readonly M[], ...rest: Rest): string | undefined;
}

const OPTIONS = { ...CALL_OPTIONS, conversation: FUNCTION };

/** Wraps a model call that takes the history first, so that it gets the pruned messages in its place. */
export function withPruning<M extends object, Rest extends unknown[], Response>(
  call: (messages: M[], ...rest: Rest) => Response,
  options: NoInfer<WrapperOptions<M, Rest>>,
): (history: readonly M[], ...rest: Rest) => Promise<Awaited<Response>> {
  checkForm("call", call, FUNCTION);
  checkOptions(options, OPTIONS);
  const conversations = new Conversations({ ...options });
  return async (history, ...rest): Promise<Awaited<Response>> => {
    const open = conversations.begin(history, options.conversation?.(history, ...rest));
    try {
      const response = await call(open.messages, ...rest);
      open.answered(response);
      return response;
    } catch (error) {
      open.failed(error);
      throw error;
    }
  };
}
