import { useEffect, useState } from "react";
import type { AnswerTo, ParamsOf } from "../../src/inspection/protocol";
import { answerUnder, Asker, keyOf, type AskOptions, type Name } from "./answer-cache";
import { useStore } from "./store";

export interface Answered<N extends Name> {
  /** The latest answer, which stays while a newer one is on its way. */
  answer: AnswerTo<N> | undefined;
  current: boolean;
}

/** Asks the worker whenever the parameters, the settings or the session change. Null parameters ask nothing. */
export function useAnswer<N extends Name>(
  name: N,
  params: ParamsOf<N> | null,
  options: AskOptions<N> = {},
): Answered<N> {
  const key = useStore((state) => params && keyOf(state, name, params, options.asRan));
  const [latest, setLatest] = useState<{ key: string; answer: AnswerTo<N> }>();
  const [asker] = useState(
    () =>
      new Asker(options, (key, answer) =>
        setLatest((shown) => (shown?.key === key && shown.answer === answer ? shown : { key, answer })),
      ),
  );
  const { delayMs } = options;
  useEffect(() => {
    const timer = delayMs ? setTimeout(() => asker.want(key), delayMs) : void asker.want(key);
    return () => {
      clearTimeout(timer);
      asker.want(null);
    };
  }, [asker, key, delayMs]);

  const answer = key === null ? undefined : answerUnder<N>(key);
  if (key !== null && answer !== undefined) {
    if (latest?.key !== key) setLatest({ key, answer });
    return { answer, current: true };
  }
  return { answer: key === null ? undefined : latest?.answer, current: latest?.key === key };
}
