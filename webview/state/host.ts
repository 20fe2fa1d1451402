import type {
  Action,
  AnswerTo,
  ParamsOf,
  Question,
  Questions,
  Reply,
  ToHost,
  ToWebview,
  ViewParams,
} from "../../src/inspection/protocol";

/** What VS Code gives a page. */
export interface HostApi<Message = unknown> {
  postMessage(message: Message): void;
  getState(): unknown;
  setState(state: unknown): void;
}

/** All that the page needs of the program that shows it. */
export interface Transport {
  send(message: ToHost): void;
  listen(receive: (message: ToWebview) => void): void;
  /** Keeps a value for the next time that the page is loaded. */
  save(state: unknown): void;
}

let transport: Transport;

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
  transport.send({ type: "ask", id: lastId, questions: unsent.map(({ question }) => question) });
  unsent = [];
}

export function ask<Name extends keyof Questions>(
  name: Name,
  viewParams: ViewParams,
  params: ParamsOf<Name>,
): Promise<AnswerTo<Name>> {
  return new Promise((resolve, reject) => {
    const settle = (reply: Reply): void =>
      "refusal" in reply ? reject(new Error(reply.refusal)) : resolve(reply.value as AnswerTo<Name>);
    if (unsent.push({ question: { name, viewParams, params } as Question, settle }) === 1)
      queueMicrotask(sendQuestions);
  });
}

export const act = (action: Action): void => transport.send({ type: "act", action });

export const save = (state: unknown): void => transport.save(state);

/** Starts the conversation; the page speaks first. */
export function connect(over: Transport, notify: (message: Notification) => void): void {
  transport = over;
  transport.listen((message) => {
    if (message.type !== "answers" && message.type !== "refusal") return notify(message);
    waiting
      .get(message.id)
      ?.forEach(({ settle }, i) =>
        settle(message.type === "answers" ? message.replies[i] : { refusal: message.message }),
      );
    waiting.delete(message.id);
  });
  transport.send({ type: "ready" });
}
