import { t } from "./translate";

/** 1234567 → "1,234,567". Both shipped languages group this way, and loading Intl would double the CLI's start-up. */
export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** 41234 → "41k". */
export function formatCompact(value: number): string {
  const size = Math.abs(value);
  if (size < 999.5) return String(Math.round(value));
  const [unit, suffix] = size < 999_500 ? [1e3, "k"] : size < 999_500_000 ? [1e6, "M"] : [1e9, "B"];
  return `${Number((value / unit).toFixed(size < 10 * unit ? 1 : 0))}${suffix}`;
}

/** US dollars, with more decimals for amounts that would round to a cent or less. */
export function formatMoney(dollars: number): string {
  const size = Math.abs(dollars);
  const [whole, fraction] = size.toFixed(size >= 0.00005 && size < 0.0995 ? (size < 0.00995 ? 4 : 3) : 2).split(".");
  return `${dollars <= -0.00005 ? "−" : ""}$${formatCount(Number(whole))}.${fraction}`;
}

/** 0.714 → "71%". */
export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** 432000 → "7m 12s": the two largest units. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return t("{0}ms", Math.round(ms));
  if (ms < 10_000) return t("{0}s", Math.floor(ms / 100) / 10);
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (days > 0) return hours % 24 ? t("{0}d {1}h", days, hours % 24) : t("{0}d", days);
  if (hours > 0) return minutes % 60 ? t("{0}h {1}m", hours, minutes % 60) : t("{0}h", hours);
  if (minutes > 0) return seconds % 60 ? t("{0}m {1}s", minutes, seconds % 60) : t("{0}m", minutes);
  return t("{0}s", seconds);
}
