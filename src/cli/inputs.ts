import { formatValue, parseOverride } from "../config/overrides";
import type { Overrides } from "../config/types";
import type { Inspection } from "../inspection/inspection";
import { isFolder } from "../sources/containers/files";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import { postgresNotice } from "../wording/notice";
import type { Call } from "./arguments";

const ASSUMPTIONS = ["release", "route", "window"] as const;

function overridesOf(flag: string, assignments: readonly string[]): Overrides {
  const overrides: Overrides = {};
  for (const assignment of assignments) {
    const equals = assignment.indexOf("=");
    if (equals < 1) throw new UsageError(t("--{0} takes KEY=VALUE, such as --{0} ttl=10m.", flag));
    const key = assignment.slice(0, equals).trim();
    overrides[key] = parseOverride(key, assignment.slice(equals + 1));
  }
  return overrides;
}

export function inputsOf({ flags }: Call): { assume: Overrides; set: Overrides } {
  const named = ASSUMPTIONS.flatMap((name) => (flags[name] === undefined ? [] : [`${name}=${flags[name]}`]));
  return {
    assume: overridesOf("assume", [...(flags.assume ?? []), ...named]),
    set: overridesOf("set", flags.set ?? []),
  };
}

/** The arguments that give these values. */
export function flagsFor(flag: "assume" | "set", overrides: Overrides): string[] {
  return Object.entries(overrides).flatMap(([key, value]) =>
    flag === "assume" && (ASSUMPTIONS as readonly string[]).includes(key)
      ? [`--${key}`, formatValue(value)]
      : [`--${flag}`, `${key}=${formatValue(value)}`],
  );
}

/** Opens the session that the call names, for as long as `use` takes. */
export async function withSession(call: Call, use: (inspection: Inspection) => Promise<void>): Promise<void> {
  const { session, config, trace } = call.flags;
  const { file, listedBy } = await fileOf(call);
  const { Inspection } = await import("../inspection/inspection");
  const inspection = await Inspection.open(file, { session, listedBy, config, trace });
  try {
    await use(inspection);
  } finally {
    inspection.close();
  }
}

async function fileOf({ command, path, flags: { session } }: Call): Promise<{ file: string; listedBy?: string }> {
  if (path !== undefined && (session === undefined || !isFolder(path))) return { file: path };
  if (session === undefined) {
    throw new UsageError(t("Name a transcript: prunescope {0} FILE. prunescope sessions lists yours.", command!));
  }
  const { findSessions } = await import("./find-sessions");
  const { sessions, isInPostgres } = await findSessions(path);
  const found = sessions.find(({ id }) => id === session);
  const file = found?.file ?? (await (await import("../catalog/inner-sessions")).fileHolding(session, sessions));
  if (file) return { file, listedBy: found?.listedBy };
  const message = t("No session has that id. prunescope sessions lists them.");
  throw new UsageError(isInPostgres ? `${message} ${postgresNotice()}` : message, "session");
}
