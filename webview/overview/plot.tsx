import { useRef, useState, type CSSProperties, type KeyboardEvent, type ReactElement } from "react";
import type { Change, Chart, Series } from "../../src/extension/overview/protocol";
import { formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { useWidth } from "../shared/use-width";
import { showChange } from "./changes";
import { formatBar, formatDay, formatTick } from "./dates";
import { ticksUpTo } from "./scale";
import { list } from "./state";

const COLORS = 7;
/** In pixels: the room for a date, and the least for a change's words. */
const ROOM = { tick: 76, mark: 60 };
const MOST_IN_TIP = 8;

/** The smallest groups share a colour, and what belongs to no group has the faintest. */
export const colorOf = ({ key }: Series, place: number): string =>
  key === "none" ? "var(--series-none)" : place < COLORS ? `var(--series-${place})` : "var(--series-rest)";

const percent = (share: number): string => `${100 * share}%`;

interface PlotProps {
  chart: Chart;
  grouping: Chart["groupings"][number];
  changes: Change[];
  /** The key of the series to bring out. */
  pointed: string | null;
}

export function Plot({ chart: { bars, unit }, grouping: { by, series }, changes, pointed }: PlotProps): ReactElement {
  const area = useRef<HTMLDivElement>(null);
  const width = useWidth(area);
  /** The bar and the part of it under the pointer or the keyboard. A part of -1 is the whole bar. */
  const [cursor, setCursor] = useState({ bar: Infinity, part: -1, isShown: false });
  const at = Math.min(cursor.bar, bars.length - 1);
  const partsOf = (bar: number): number[] => series.flatMap(({ costs }, place) => (costs[bar] > 0 ? place : []));
  const part = partsOf(at).includes(cursor.part) ? cursor.part : -1;
  const totals = bars.map((_, bar) => series.reduce((sum, { costs }) => sum + Math.max(0, costs[bar]), 0));
  const ticks = ticksUpTo(Math.max(...totals));
  const top = ticks.at(-1)!.cost;
  const steps = unit === "hour" ? [1, 2, 3, 6, 12, 24] : unit === "day" ? [1, 2, 7, 14, 28] : [1, 2, 3, 4, 6, 12, 24];
  const leastStep = (ROOM.tick * bars.length) / (width || Infinity);
  const step = steps.find((each) => each >= leastStep) ?? Math.ceil(leastStep);
  const titleOf = (bar: number, place: number): string =>
    [formatBar(bars[bar], unit), ...(place < 0 ? [] : [series[place].label])].join(" · ");

  function listSessions(bar: number, place: number): void {
    if (totals[bar] === 0) return;
    const group = place < 0 ? undefined : { by, key: series[place].key };
    list({ title: titleOf(bar, place), figure: { group, within: bars[bar] } });
  }

  function handleKey(event: KeyboardEvent): void {
    const parts = [-1, ...partsOf(at)];
    const bar = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
    const rung = { ArrowUp: parts.indexOf(part) + 1, ArrowDown: parts.indexOf(part) - 1 }[event.key];
    if (bar === undefined && rung === undefined) return;
    event.preventDefault();
    if (bar !== undefined) area.current!.querySelectorAll<HTMLElement>(".column")[bar]?.focus();
    else setCursor({ bar: at, part: parts.at(rung! % parts.length)!, isShown: true });
  }

  const hide = (): void => setCursor({ ...cursor, isShown: false });
  const partUnder = (target: EventTarget): number => Number((target as HTMLElement).dataset.part ?? -1);
  return (
    <div className={changes.length > 0 ? "plot marked" : "plot"}>
      <div ref={area} className="area">
        {ticks.map(({ cost, label }) => (
          <div key={cost} className="gridline" style={{ bottom: percent(cost / top) }} aria-hidden="true">
            <span>{label}</span>
          </div>
        ))}
        <div
          className="bars"
          role="toolbar"
          aria-label={t(
            "Cost over time. Left and right choose a bar, up and down a part of it, and Enter lists its sessions.",
          )}
          onKeyDown={handleKey}
          onPointerLeave={hide}
          onBlur={hide}
        >
          {bars.map(({ since }, bar) => {
            const chosen = bar === at && cursor.isShown ? part : -1;
            return (
              <button
                key={since}
                type="button"
                className="column"
                tabIndex={bar === at ? 0 : -1}
                aria-label={t(
                  "{0}: {1}",
                  titleOf(bar, chosen),
                  formatMoney(chosen < 0 ? totals[bar] : series[chosen].costs[bar]),
                )}
                onFocus={() => setCursor({ bar, part: bar === at ? part : -1, isShown: true })}
                onPointerOver={({ target }) => setCursor({ bar, part: partUnder(target), isShown: true })}
                onClick={({ detail, target }) => listSessions(bar, detail === 0 ? chosen : partUnder(target))}
              >
                {partsOf(bar).map((place) => (
                  <span
                    key={place}
                    data-part={place}
                    className={
                      place === chosen
                        ? "chosen"
                        : pointed !== null && pointed !== series[place].key
                          ? "faded"
                          : undefined
                    }
                    style={{
                      height: percent(series[place].costs[bar] / top),
                      background: colorOf(series[place], place),
                    }}
                  />
                ))}
              </button>
            );
          })}
        </div>
        {bars.map(
          ({ since }, bar) =>
            bar % step === 0 &&
            (1 - bar / bars.length) * width > ROOM.tick / 2 && (
              <span key={since} className="tick" style={{ left: percent(bar / bars.length) }} aria-hidden="true">
                {formatTick(since, unit)}
              </span>
            ),
        )}
        <Marks bars={bars} changes={changes} width={width} />
        {cursor.isShown && (
          <div
            className="tip"
            aria-hidden="true"
            style={
              at < bars.length / 2
                ? { left: percent((at + 1) / bars.length) }
                : { right: percent(1 - at / bars.length) }
            }
          >
            <p>
              <span>{formatBar(bars[at], unit)}</span> <strong>{formatMoney(totals[at])}</strong>
            </p>
            {partsOf(at)
              .filter((place, rank) => rank < MOST_IN_TIP || place === part)
              .reverse()
              .map((place) => (
                <p
                  key={place}
                  className={place === part ? "chosen" : undefined}
                  style={{ "--color": colorOf(series[place], place) } as CSSProperties}
                >
                  <span className="name">{series[place].label}</span> {formatMoney(series[place].costs[at])}
                </p>
              ))}
          </div>
        )}
      </div>
    </div>
  );
}

/** A change's words reach up to the next change. The last one's may stand before its line. */
function Marks({ bars, changes, width }: { bars: Chart["bars"]; changes: Change[]; width: number }): ReactElement[] {
  const marks = changes
    .flatMap((change, place) => {
      const bar = bars.findIndex(({ since, until }) => change.at >= since && change.at < until);
      if (bar < 0) return [];
      const { since, until } = bars[bar];
      return { change, place, x: (width * (bar + (change.at - since) / (until - since))) / bars.length };
    })
    .reverse();
  return marks.map(({ change, place, x }, order) => {
    const after = (marks[order + 1]?.x ?? width) - x;
    const before = marks.length === 1 ? x : 0;
    const isBefore = after < 3 * ROOM.mark && before > after;
    const room = (isBefore ? before : after) - 4;
    const label = t("{0}: {1}", formatDay(change.at), change.title);
    return (
      <div key={place} className={isBefore ? "change-mark before" : "change-mark"} style={{ left: x }} title={label}>
        {room >= ROOM.mark && (
          <button type="button" style={{ maxWidth: room }} onClick={() => showChange(place)}>
            {change.mark}
          </button>
        )}
      </div>
    );
  });
}
