import type { ReactElement } from "react";
import type { Change } from "../../src/extension/overview/protocol";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { formatDay } from "./dates";
import { open } from "./state";

const FIRST_SHOWN = 3;

export function showChange(place: number): void {
  const item = document.getElementById(`change-${place}`);
  item?.closest("details")?.setAttribute("open", "");
  item?.focus();
}

export function Changes({ changes }: { changes: Change[] }): ReactElement | null {
  if (changes.length === 0) return null;
  const items = changes.map(({ at, title, verdict: [verdict, ...rest], target }, place) => (
    <li key={place} id={`change-${place}`} tabIndex={-1}>
      <span className="muted">{formatDay(at)}</span>
      <div>
        <h3>{title}</h3>
        <p>
          {verdict} <span className="muted">{rest.join(" ")}</span>
        </p>
      </div>
      <div className="actions">{target && <Link onClick={() => open(target)}>{t("Show where")}</Link>}</div>
    </li>
  ));
  return (
    <section aria-labelledby="changes">
      <h2 id="changes">{t("Did it work?")}</h2>
      <ul className="items">{items.slice(0, FIRST_SHOWN)}</ul>
      {items.length > FIRST_SHOWN && (
        <details>
          <summary>{t("Earlier changes ({0})", formatCount(items.length - FIRST_SHOWN))}</summary>
          <ul className="items">{items.slice(FIRST_SHOWN)}</ul>
        </details>
      )}
    </section>
  );
}
