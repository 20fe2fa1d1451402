import type { ReactElement } from "react";
import type { Move, Overview, RequestDetail } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Checkbox, IconButton, Link } from "../controls";
import { formatTime } from "../shared/dates";
import { move } from "../state/actions";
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
  const jump = (name: Move, label: string, hint: string): ReactElement => (
    <Link title={`${label} (${hint})`} disabled={detail.moves[name] === null} onClick={() => move(name)}>
      {label}
    </Link>
  );
  const place = [detail.turn, overview.turns, detail.request + 1, overview.requests].map(formatCount);
  return (
    <div className="stepper toolbar">
      <div className="actions">
        {button("previousTurn", "debug-reverse-continue", t("Previous turn"), "Shift+←")}
        {button("previousRequest", "chevron-left", t("Previous request"), "←")}
        {button("nextRequest", "chevron-right", t("Next request"), "→")}
        {button("nextTurn", "debug-continue", t("Next turn"), "Shift+→")}
      </div>
      <strong
        data-request={detail.request + 1}
        role="status"
        title={t("A turn starts with a user message. Each call to the model within it is a request.")}
      >
        {t("Turn {0} of {1} · request {2} of {3}", ...place)}
        <span className="unseen"> {detail.verdict.sentence}</span>
      </strong>
      <span className="muted spacer when">{formatTime(detail.startedAt, "full")}</span>
      {jump("nextRound", t("Next round"), "R")}
      {jump("nextMiss", t("Next miss"), "M")}
      <Checkbox
        label={t("Follow")}
        title={t("Stay on the newest request while the session grows")}
        value={follow}
        onChange={(on) => setState({ follow: on, request: on ? null : detail.request })}
      />
    </div>
  );
}
