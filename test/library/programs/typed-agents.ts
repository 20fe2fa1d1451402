// Compiled against the published types and the real SDKs', and never run.
import type Anthropic from "@anthropic-ai/sdk";
import { generateText, wrapLanguageModel, type ModelMessage } from "ai";
import type OpenAI from "openai";
import { compact, createPruner, pruningMiddleware, withPruning } from "prunescope";

/** Compiles only where the two types are the same, so that `any` does not pass. */
declare function exactly<Wanted>(): <Given>(
  value: Given,
  ...proof: (<T>() => T extends Given ? 1 : 2) extends <T>() => T extends Wanted ? 1 : 2 ? [] : [never]
) => void;

const window = 200_000;
const summarize = () => "So far.";

export async function anthropic(client: Anthropic, history: Anthropic.MessageParam[]) {
  const format = "anthropic";
  exactly<Anthropic.MessageParam[]>()(createPruner({ format, window }).prune(history).messages);
  const send = (messages: Anthropic.MessageParam[], model: string) =>
    client.messages.create({ model, max_tokens: 9, messages });
  const ask = withPruning(send, { format, window, conversation: (_, model) => model });
  exactly<Anthropic.ContentBlock[]>()((await ask(history, "model")).content);
  // @ts-expect-error The wrapper needs the same arguments as the call.
  await ask(history);
  await ask((await compact(history, { format, summarize: ({ messages }) => messages[0].role })).messages, "model");
}

export async function chat(client: OpenAI, history: OpenAI.ChatCompletionMessageParam[]) {
  const format = "openai-chat";
  exactly<typeof history>()(createPruner({ format, window }).prune(history).messages);
  const ask = withPruning((messages: typeof history) => client.chat.completions.create({ model: "m", messages }), {
    format,
    window,
  });
  exactly<OpenAI.ChatCompletion.Choice[]>()(
    (await ask((await compact(history, { format, summarize })).messages)).choices,
  );
}

export async function responses(client: OpenAI, history: OpenAI.Responses.ResponseInput) {
  const format = "openai-responses";
  exactly<OpenAI.Responses.ResponseInputItem[]>()(createPruner({ format, window }).prune(history).messages);
  const ask = withPruning((input: typeof history) => client.responses.create({ model: "m", input }), {
    format,
    window,
  });
  exactly<string>()((await ask((await compact(history, { format, summarize })).messages)).output_text);
}

export async function aiSdk(model: Parameters<typeof wrapLanguageModel>[0]["model"], history: ModelMessage[]) {
  const format = "ai-sdk";
  const pruner = createPruner({ format, window });
  exactly<ModelMessage[]>()(pruner.prune(history).messages);
  await generateText({
    model: wrapLanguageModel({ model, middleware: pruningMiddleware({ window }) }),
    messages: (await compact(history, { format, summarize })).messages,
    prepareStep: ({ messages }) => ({ messages: pruner.prune(messages).messages }),
  });
}

// @ts-expect-error There is no such format.
createPruner({ format: "openai", window });
