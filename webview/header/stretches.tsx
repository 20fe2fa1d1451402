import type { ReactElement } from "react";
import type { Overview, StretchRow } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { choiceLabel } from "../settings/wording";
import type { Scope } from "../state/corrections";
import { setState } from "../state/store";

export function scopeLabel({ from, until }: Scope): string {
  const [first, last] = [formatCount(from + 1), formatCount(until)];
  if (until === Infinity) return from === 0 ? t("All requests, later ones too") : t("From request {0} on", first);
  return until === from + 1 ? t("Request {0}", first) : t("Requests {0}–{1}", first, last);
}

export const standingText = ({ isSearching, label }: StretchRow): string =>
  isSearching ? t("working it out…") : label;

export function routeText({ route, isRouteGuessed }: StretchRow): string {
  const label = choiceLabel("route", route);
  return isRouteGuessed ? t("{0} (assumed)", label) : label;
}

/** Opens the panel on the requests of one stretch. */
export const correctStretch = ({ from, until }: StretchRow): void =>
  setState({ assumption: "release", scope: { from, until } });

export function Stretches({
  overview: { stretches, stretchCount, followsRules },
  scope,
}: {
  overview: Overview;
  scope: Scope;
}): ReactElement {
  const headings = [
    t("Requests"),
    t("Change"),
    t("Release"),
    t("Connection"),
    t("Window"),
    t("Pause before pruning"),
    t("How sure"),
  ];
  return (
    <div className="stretches" role="group" aria-label={t("Parts of the session")} tabIndex={0}>
      <table>
        {stretchCount > stretches.length && (
          <caption className="muted">
            {t(
              "The last {0} of {1} parts. Select a request to reach an earlier one.",
              formatCount(stretches.length),
              formatCount(stretchCount),
            )}
          </caption>
        )}
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {stretches.map((row) => (
            <tr key={row.from} aria-current={row.from === scope.from && row.until === scope.until}>
              <th scope="row">
                <Link title={t("Correct these requests")} onClick={() => correctStretch(row)}>
                  {`${formatCount(row.from + 1)}–${formatCount(row.until)}`}
                </Link>
              </th>
              <td className="what-changed">{row.changes}</td>
              <td>{followsRules ? row.release : "–"}</td>
              <td>{routeText(row)}</td>
              <td>{row.window}</td>
              <td>{row.ttl ?? t("off")}</td>
              <td title={row.sentence}>{standingText(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
