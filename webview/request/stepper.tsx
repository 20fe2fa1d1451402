import type { ReactElement } from "react";
import type { Move, Overview, RequestDetail } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { IconButton, Link } from "../controls";
import { move } from "../state/actions";
import { showLine } from "../state/reading";
import { setState, useStore } from "../state/store";

export function Stepper({ detail, overview }: { detail: RequestDetail; overview: Overview }): ReactElement {
  const follow = useStore((state) => state.follow);
  const button = (name: Move, icon: string, label: string, hint: string): ReactElement => (
    <IconButton
      icon={icon}
      label={label}
      hint={hint}
      disabled={detail.moves[name] === null}
      onClick={() => move(name)}
    />
  );
  const jump = (name: Move, label: string, hint: string): ReactElement | null =>
    detail.moves[name] === null ? null : (
      <Link title={`${label} (${hint})`} onClick={() => move(name)}>
        {label}
      </Link>
    );
  function toggleFollow(): void {
    setState({ follow: !follow, request: follow ? detail.request : null });
    if (!follow) showLine();
  }
  return (
    <div className="stepper">
      <div className="steps">
        {button("previousTurn", "debug-reverse-continue", t("Previous turn"), "Shift+←")}
        {button("previousRequest", "chevron-left", t("Previous request"), "←")}
        {button("nextRequest", "chevron-right", t("Next request"), "→")}
        {button("nextTurn", "debug-continue", t("Next turn"), "Shift+→")}
        <IconButton
          icon="pulse"
          label={t("Follow")}
          hint={t("Stay on the newest request while the session grows")}
          pressed={follow}
          onClick={toggleFollow}
        />
      </div>
      <div>
        <p
          data-request={detail.request + 1}
          role="status"
          title={t("A turn starts with a user message. Each call to the model within it is a request.")}
        >
          <strong>{t("Turn {0} of {1}", formatCount(detail.turn), formatCount(overview.turns))}</strong>
          {" · "}
          {t("request {0}", formatCount(detail.request + 1))}
        </p>
        <p className="jumps">
          {jump("nextRound", t("Next pruning"), "R")}
          {jump("nextMiss", t("Next cache miss"), "M")}
        </p>
      </div>
    </div>
  );
}
