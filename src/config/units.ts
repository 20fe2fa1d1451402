const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART = /\d+(?:\.\d+)?(?:ms|s|m|h|d)/gy;

/** Milliseconds as OpenClaw reads "90s", "1.5h", "5" (minutes) and, where compound, "1h30m". Null otherwise. */
export function parseDuration(text: string, compound = true): number | null {
  const written = text.trim().toLowerCase();
  const withUnit = /^\d+(\.\d+)?$/.test(written) ? `${written}m` : written;
  const parts = withUnit.match(DURATION_PART);
  if (!parts || (parts.length > 1 && !compound) || parts.join("") !== withUnit) return null;
  const total = Math.round(
    parts.reduce((sum, part) => sum + parseFloat(part) * MILLISECONDS[/[a-z]+/.exec(part)![0]], 0),
  );
  return Number.isSafeInteger(total) ? total : null;
}

/** "20mb" → 20971520. */
export function parseBytes(text: string): number | null {
  const match = /^(\d+(?:\.\d+)?)([kmgt]?)b?$/.exec(text.trim().toLowerCase());
  return match && Math.round(Number(match[1]) * 1024 ** ["", "k", "m", "g", "t"].indexOf(match[2]));
}

/** A number as people type it: "200000", "200,000", "200_000", "200k", "1M", "0.3". */
export function parseNumber(text: string): number | null {
  const match = /^([1-9]\d{0,2}(?:[,_]\d{3})+|\d+(?:\.\d+)?|\.\d+)([km]?)$/.exec(text.trim().toLowerCase());
  return match && Number(`${match[1].replace(/[,_]/g, "")}e${3 * ["", "k", "m"].indexOf(match[2])}`);
}
