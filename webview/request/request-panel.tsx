import { useEffect, useLayoutEffect, type ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { getState, setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { Gauges } from "./gauges";
import "./request.css";
import { Stepper } from "./stepper";

/** Which request is selected, and its three figures. */
export function RequestPanel({ overview }: { overview: Overview | undefined }): ReactElement | null {
  const request = useStore((state) => state.request);
  const follow = useStore((state) => state.follow);
  const { answer: detail, current } = useAnswer("requestDetail", { request });
  useLayoutEffect(() => setState({ detail: detail ?? null }), [detail]);

  useEffect(() => {
    if (!detail || !current) return;
    // Naming the request keeps it selected when newer ones arrive.
    if (!follow && getState().request === null) setState({ request: detail.request });
    // A link can lead to a request that the chosen branch does not have.
    const { branch, request: wanted } = getState();
    if (branch !== null && wanted !== null && wanted !== detail.request) setState({ branch: null, range: null });
  }, [detail, current, follow]);

  if (!detail || !overview) return null;
  return (
    <section className="request" aria-label={t("Selected request")}>
      <Stepper detail={detail} overview={overview} />
      <Gauges detail={detail} />
    </section>
  );
}
