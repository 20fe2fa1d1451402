import type {
  Action,
  AnswerTo,
  ViewParams,
  ParamsOf,
  Question,
  Questions,
  Reply,
  ToHost,
  ToWebview,
} from "../../src/inspection/protocol";

interface HostApi {
  postMessage(message: ToHost): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): HostApi;

export const host = acquireVsCodeApi();

type Notification = Exclude<ToWebview, { type: "answers" | "refusal" }>;

interface Asked {
  question: Question;
  settle(reply: Reply): void;
}

let unsent: Asked[] = [];
const waiting = new Map<number, Asked[]>();
let lastId = 0;

function sendQuestions(): void {
  waiting.set(++lastId, unsent);
  host.postMessage({ type: "ask", id: lastId, questions: unsent.map(({ question }) => question) });
  unsent = [];
}

export function ask<Name extends keyof Questions>(
  name: Name,
  lens: ViewParams,
  params: ParamsOf<Name>,
): Promise<AnswerTo<Name>> {
  return new Promise((resolve, reject) => {
    const settle = (reply: Reply): void =>
      "refusal" in reply ? reject(new Error(reply.refusal)) : resolve(reply.value as AnswerTo<Name>);
    if (unsent.push({ question: { name, lens, params } as Question, settle }) === 1) queueMicrotask(sendQuestions);
  });
}

export const act = (action: Action): void => host.postMessage({ type: "act", action });

/** Starts the conversation; the page speaks first. */
export function connect(notify: (message: Notification) => void): void {
  window.addEventListener("message", ({ data: message }: MessageEvent<ToWebview>) => {
    if (message.type !== "answers" && message.type !== "refusal") return notify(message);
    waiting
      .get(message.id)
      ?.forEach(({ settle }, i) =>
        settle(message.type === "answers" ? message.replies[i] : { refusal: message.message }),
      );
    waiting.delete(message.id);
  });
  host.postMessage({ type: "ready" });
}
