import type { ReleaseSign } from "../../transcript/model";
import type { Rules } from "./rules";
import { FIRST_RULES, MAINTENANCE, TABLE } from "./table";

export interface Release {
  /** Such as "2026.9.6". */
  version: string;
  /**
   * "provider-layer": only the part of its source that talks to providers was read. "maintenance": it continues an
   * earlier release, and which one is not known. "later": it is newer than the table, and borrows the newest rules.
   */
  basis: "recordings" | "source" | "provider-layer" | "maintenance" | "later";
  rules: Rules;
  /** The place in `RELEASES` of its row, or of the row that stands in for it. */
  row: number;
  /** The signs that a transcript written by this release can show. */
  leaves(sign: ReleaseSign["sign"]): boolean;
  /** Unless it is empty, the release is not assumed for a transcript that has none of these signs. */
  shownBy: readonly ReleaseSign["sign"][];
  /** A database with an older schema cannot hold its sessions. */
  leastSchema: number;
}

function unfoldTable(): Release[] {
  const rows = Object.entries(TABLE);
  const impossible = new Set(rows.flatMap(([, row]) => row.starts ?? []));
  let rules = FIRST_RULES;
  let shownBy: Release["shownBy"] = [];
  let leastSchema = 0;
  return rows.map(([version, row], place) => {
    const {
      addRoutes = [],
      removeRoutes = [],
      starts,
      ends,
      recorded,
      partlyRead,
      shownBy: _,
      schema,
      ...changes
    } = row;
    shownBy = row.shownBy ?? shownBy;
    leastSchema = schema ?? leastSchema;
    const eligibleRoutes = [...rules.eligibleRoutes, ...addRoutes].filter((route) => !removeRoutes.includes(route));
    rules = { ...rules, ...changes, eligibleRoutes };
    starts?.forEach((sign) => impossible.delete(sign));
    ends?.forEach((sign) => impossible.add(sign));
    const absent = [...impossible];
    const basis = recorded ? "recordings" : partlyRead ? "provider-layer" : "source";
    return { version, basis, rules, row: place, shownBy, leastSchema, leaves: (sign) => !absent.includes(sign) };
  });
}

/** Oldest first. */
export const RELEASES: readonly Release[] = unfoldTable();
export const NEWEST_RELEASE: Release = RELEASES[RELEASES.length - 1];
/** The newest release that recordings check. It serves where OpenClaw did not run: the library, pi and Claude Code. */
export const DEFAULT_RELEASE: Release = RELEASES.findLast(({ basis }) => basis === "recordings")!;

/** Releases numbered from here up carry fixes to an earlier release, and can be newer than those of the next month. */
const FIRST_MAINTENANCE = 33;

function rankOf(version: string): number {
  const [year, month, patch] = version.split(".").map((part) => parseInt(part, 10));
  return (year * 100 + month) * 1000 + patch;
}

const RANKS = RELEASES.map(({ version }) => rankOf(version));

const newestUpTo = (rank: number): Release | undefined => RELEASES[RANKS.findLastIndex((each) => each <= rank)];

/** Made once, since replays tell by the identity of their rules whether they ran on the same release. */
const MAINTENANCE_RULES = new Map(
  Object.entries(MAINTENANCE).map(([version, added]) => [version, { ...newestUpTo(rankOf(version))!.rules, ...added }]),
);

/** Orders releases by their numbers, the oldest first. */
export const compareReleases = (a: Release, b: Release): number => rankOf(a.version) - rankOf(b.version);

/**
 * The release that a name such as "2026.9.6", "v2026.3.23-2" or "9.6" stands for. One that is not in the table
 * behaves like the one before it. Null for anything that is no version, or is older than the table.
 */
export function findRelease(name: string): Release | null {
  const match = /^v?(?:(\d{4})\.)?(\d{1,2})\.(\d{1,3})(?:-[\w.]+)?$/.exec(name.trim());
  if (!match) return null;
  const version = `${match[1] ?? 2026}.${Number(match[2])}.${Number(match[3])}`;
  const known = newestUpTo(rankOf(version));
  if (!known || known.version === version) return known ?? null;
  if (known === NEWEST_RELEASE) return { ...known, version, basis: "later" };
  const isUnplaced = Number(match[3]) >= FIRST_MAINTENANCE && rankOf(version) > rankOf(DEFAULT_RELEASE.version);
  if (!isUnplaced) return { ...known, version, basis: "source" };
  const rules = MAINTENANCE_RULES.get(version.replace(/\d+$/, String(FIRST_MAINTENANCE))) ?? known.rules;
  return { ...known, version, basis: "maintenance", rules };
}

/** The newest release that can have existed at a time. Versions carry their year and month. */
export function newestReleaseAt(time: number): Release {
  const date = new Date(time);
  const endOfMonth = rankOf(`${date.getUTCFullYear()}.${date.getUTCMonth() + 1}.999`);
  return newestUpTo(endOfMonth) ?? RELEASES[0];
}
