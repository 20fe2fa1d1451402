// The answers that the page has been given, and how it gets those that it lacks.
import type { AnswerTo, ParamsOf, Questions, ViewParams } from "../../src/inspection/protocol";
import { keepLatest } from "../../src/util/keep-latest";
import { ask } from "./host";
import { getState, setState, viewParamsOf, type State } from "./store";

export type Name = keyof Questions;

export interface AskOptions<N extends Name> {
  /** The answer is about the session as it ran, whatever the preview. */
  asRan?: boolean;
  /** Waits for the user to pause first, for answers that are slow and not urgent. */
  delayMs?: number;
  /** A refusal is expected just before the question changes, and is shown only if that does not follow. */
  quiet?: boolean;
  /** An incomplete answer is shown, and asked for again. */
  isComplete?(answer: AnswerTo<N>): boolean;
}

const MOST_CACHED = 200;
const ASK_AGAIN_MS = 40;
const QUIET_MS = 2000;
const cache = new Map<string, unknown>();

const remember = (key: string, answer: unknown): void => void keepLatest(cache, key, answer, MOST_CACHED);

/** A question as text, which is both the key of its answer and all that is needed to ask it. */
export function keyOf(state: State, name: Name, params: object, asRan = false): string {
  const revision = state.status?.phase === "open" ? state.status.revision : -1;
  return JSON.stringify([
    revision,
    name,
    asRan ? { ...viewParamsOf(state), set: {}, branch: null } : viewParamsOf(state),
    params,
  ]);
}

const partsOf = (key: string): [revision: number, Name, ViewParams, params: never] => JSON.parse(key);

function askByKey(key: string): Promise<unknown> {
  const [, name, viewParams, params] = partsOf(key);
  return ask(name, viewParams, params);
}

/** Undefined if it is not at hand; null is an answer. */
export const answerUnder = <N extends Name>(key: string): AnswerTo<N> | undefined =>
  cache.get(key) as AnswerTo<N> | undefined;

export function cachedAnswer<N extends Name>(name: N, params: ParamsOf<N>): AnswerTo<N> | undefined {
  return answerUnder<N>(keyOf(getState(), name, params));
}

export async function fetchAnswer<N extends Name>(name: N, params: ParamsOf<N>): Promise<AnswerTo<N>> {
  const key = keyOf(getState(), name, params);
  if (!cache.has(key)) remember(key, await askByKey(key));
  return cache.get(key) as AnswerTo<N>;
}

/**
 * Keeps one question in flight, so that those which are superseded while waiting are never asked. A change of
 * settings goes out at once, since that is how the worker learns to drop the preview that it is working on.
 */
export class Asker<N extends Name> {
  private wanted: string | null = null;
  private inFlight: { viewParams: string } | null = null;
  private refusal: string | null = null;

  constructor(
    private readonly options: AskOptions<N>,
    private readonly onAnswer: (key: string, answer: AnswerTo<N>) => void,
  ) {}

  want(key: string | null): void {
    this.wanted = key;
    void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    const key = this.wanted;
    if (key === null) return;
    const flight = { viewParams: JSON.stringify(partsOf(key)[2]) };
    // The worker may drop a question about other settings, so it is not waited for even if they come back.
    if (this.inFlight?.viewParams !== flight.viewParams) this.inFlight = null;
    // Another part of the page may have fetched it since this one was drawn.
    if (cache.has(key)) return this.show(key, answerUnder<N>(key)!);
    if (this.inFlight) return;
    this.inFlight = flight;
    let again = false;
    try {
      const answer = (await askByKey(key)) as AnswerTo<N>;
      again = this.options.isComplete?.(answer) === false;
      if (!again) remember(key, answer);
      if (this.wanted === key || (this.inFlight === flight && !cache.has(this.wanted ?? ""))) this.show(key, answer);
    } catch (error) {
      const tell = (): void => {
        if (this.wanted === key && !cache.has(key)) setState({ problem: (this.refusal = (error as Error).message) });
      };
      if (this.options.quiet) setTimeout(tell, QUIET_MS);
      else if (this.inFlight === flight) tell();
    }
    if (this.inFlight !== flight) return;
    this.inFlight = null;
    if (this.wanted !== key) void this.catchUp();
    else if (again) setTimeout(() => void this.catchUp(), ASK_AGAIN_MS);
  }

  private show(key: string, answer: AnswerTo<N>): void {
    if (this.refusal !== null && getState().problem === this.refusal) setState({ problem: null });
    this.refusal = null;
    this.onAnswer(key, answer);
  }
}
