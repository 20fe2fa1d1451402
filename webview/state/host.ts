import type { Action, AnswerTo, Lens, ParamsOf, Questions, ToHost, ToWebview } from "../../src/inspection/protocol";

interface HostApi {
  postMessage(message: ToHost): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): HostApi;

export const host = acquireVsCodeApi();

type Notification = Exclude<ToWebview, { type: "answer" | "refusal" }>;

const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let lastId = 0;

export function ask<Name extends keyof Questions>(
  name: Name,
  lens: Lens,
  params: ParamsOf<Name>,
): Promise<AnswerTo<Name>> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve: resolve as (value: unknown) => void, reject });
    host.postMessage({ type: "ask", id: lastId, name, lens, params } as ToHost);
  });
}

export const act = (action: Action): void => host.postMessage({ type: "act", action });

/** Starts the conversation; the page speaks first. */
export function connect(notify: (message: Notification) => void): void {
  window.addEventListener("message", ({ data: message }: MessageEvent<ToWebview>) => {
    if (message.type !== "answer" && message.type !== "refusal") return notify(message);
    if (message.type === "answer") waiting.get(message.id)?.resolve(message.value);
    else waiting.get(message.id)?.reject(new Error(message.message));
    waiting.delete(message.id);
  });
  host.postMessage({ type: "ready" });
}
