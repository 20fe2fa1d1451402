// The AI SDK's types are matched by shape, so that the package needs none of its versions.
import { objectOf, type JsonObject } from "../../util/json";
import { checkOptions, oneOf } from "../check-options";
import { Conversations, type OpenCall } from "./conversations";
import { CALL_OPTIONS, type CallOptions } from "./options";
import { watched } from "./watched-stream";

export interface MiddlewareOptions extends CallOptions {
  format?: "ai-sdk";
}

interface Params {
  prompt: readonly object[];
  providerOptions?: object;
}

interface NamedModel {
  provider: string;
  modelId: string;
}

export interface PruningMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<P extends Params, Result>(call: {
    params: P;
    model: NamedModel & { doGenerate(params: P): PromiseLike<Result> };
  }): Promise<Result>;
  wrapStream<P extends Params, Result extends { stream: object }>(call: {
    params: P;
    model: NamedModel & { doStream(params: P): PromiseLike<Result> };
  }): Promise<Result>;
}

const OPTIONS = { ...CALL_OPTIONS, format: oneOf("ai-sdk") };

/** For the AI SDK's `wrapLanguageModel`. A call can name its conversation in `providerOptions.prunescope.conversation`. */
export function pruningMiddleware(options: MiddlewareOptions): PruningMiddleware {
  checkOptions(options, OPTIONS);
  const conversations = new Conversations({ ...options, format: "ai-sdk" });

  async function send<P extends Params, Result>(
    params: P,
    { provider, modelId }: NamedModel,
    call: (params: P) => PromiseLike<Result>,
  ): Promise<[Result, OpenCall<object>]> {
    const { conversation } = objectOf(objectOf(params.providerOptions).prunescope);
    // The SDK names a provider together with its protocol, as in "anthropic.messages".
    const called = { provider: provider.split(".")[0], id: modelId, api: provider.replace(".", "-") };
    const open = conversations.begin(params.prompt, conversation as string | undefined, called);
    try {
      return [await call({ ...params, prompt: open.messages }), open];
    } catch (error) {
      open.failed(error);
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    async wrapGenerate({ params, model }) {
      const [result, open] = await send(params, model, (pruned) => model.doGenerate(pruned));
      open.answered(result);
      return result;
    },
    async wrapStream({ params, model }) {
      const [result, open] = await send(params, model, (pruned) => model.doStream(pruned));
      return { ...result, stream: watched(result.stream as ReadableStream<JsonObject>, open) };
    },
  };
}
