import type { ReactElement } from "react";

interface Props {
  label: string;
  /** Shares of the whole: what is filled, how far it would reach had nothing been removed, and where to draw ticks. */
  share: number;
  removed?: number;
  ticks?: number[];
  text: string;
}

const width = (share: number): string => `${Math.min(1, share) * 100}%`;

export function Meter({ label, share, removed = 0, ticks = [], text }: Props): ReactElement {
  const percent = Math.round(share * 100);
  return (
    <div
      className="meter"
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={Math.max(100, percent)}
      aria-valuenow={percent}
      aria-valuetext={text}
    >
      {removed > share && <div className="meter-removed" style={{ width: width(removed) }} />}
      <div className="meter-fill" style={{ width: width(share) }} />
      {ticks.map((tick, i) => (
        <div key={i} className="meter-tick" style={{ left: width(tick) }} />
      ))}
    </div>
  );
}
