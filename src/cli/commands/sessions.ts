import { NO_COSTS } from "../../catalog/family";
import { whereIs } from "../../catalog/list-folder";
import { titlesOf } from "../../catalog/titles";
import type { SessionCosts } from "../../overview/summary";
import { orDash } from "../../inspection/report/tables";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { UsageError } from "../../util/errors";
import { formatMoney, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import { describeNotice, type Notice } from "../../wording/notice";
import type { Call } from "../arguments";
import { findSessions } from "../find-sessions";
import { json, write } from "../output";
import { readFolder } from "../read-folder";
import { bullets, commandLine, paragraph, section, table } from "../terminal";

type SessionRow = ListedSession & SessionCosts;

const ORDERS = new Map<string, (row: SessionRow) => number | null>([
  ["date", (row) => row.updatedAt],
  ["cost", (row) => row.cost],
  ["cache-writes", (row) => row.cacheWriteShare],
]);

export async function run(call: Call): Promise<void> {
  const { path, flags } = call;
  const { sort = "date", agent, "no-costs": skipsCosts } = flags;
  const rank = ORDERS.get(sort);
  if (!rank) throw new UsageError(t("--sort must be one of: {0}.", [...ORDERS.keys()].join(", ")), "sort");
  if (skipsCosts && sort !== "date") throw new UsageError(t("With --no-costs, sessions can only be sorted by date."));
  const { folder, sessions, notices } = await (skipsCosts ? findSessions(path, agent) : readCosts(call));
  const rows = sessions
    .map((session): SessionRow => ({ ...session, ...NO_COSTS, ...session }))
    .sort((a, b) => (rank(b) ?? -1) - (rank(a) ?? -1));
  const sentences = notices.map(describeNotice);
  if (!flags.json) return write([...sessionsText(rows, folder), section(t("Notices"), bullets(sentences))]);
  const dated = rows.map((row) => ({
    ...row,
    listedBy: undefined,
    isInStore: undefined,
    updatedAt: new Date(row.updatedAt).toJSON(),
  }));
  return write([json({ sessions: dated, notices: sentences }), "\n"]);
}

async function readCosts(call: Call): Promise<{ folder: string; sessions: SessionRow[]; notices: Notice[] }> {
  const { folder, chosen, summaries } = await readFolder(call, "costs");
  const titles = await titlesOf(chosen, ({ isInner }) => isInner);
  const unread = chosen.flatMap(({ session, problem }): Notice[] =>
    problem === null ? [] : [{ kind: "no-cost", file: whereIs(session), error: problem }],
  );
  const sessions = chosen.map(({ session, costs }, place) => ({ ...session, title: titles[place], ...costs }));
  return { folder, sessions, notices: [...summaries.notices, ...unread] };
}

function originOf({ relation, parent }: SessionRow): string {
  if (parent === null) return relation === "subagent" ? t("(subagent)") : "";
  return relation === "subagent" ? t("(subagent of {0})", parent) : t("(fork of {0})", parent);
}

function sessionsText(rows: SessionRow[], folder: string): string[] {
  if (rows.length === 0) return [paragraph(t("No sessions were found in {0}.", folder))];
  const hasFamilies = rows.some(({ descendantsCost }) => descendantsCost !== null);
  const ifFamilies = <Cell>(cell: Cell): Cell[] => (hasFamilies ? [cell] : []);
  const head = [t("Updated (UTC)"), t("Agent"), t("Cost"), ...ifFamilies(t("Children")), t("Writes"), t("Session")];
  const body = rows.map((row) => [
    new Date(row.updatedAt).toJSON()?.slice(0, 16).replace("T", " ") ?? "–",
    row.agent ?? "–",
    orDash(row.cost, formatMoney),
    ...ifFamilies(row.descendantsCost === null ? "" : `+${formatMoney(row.descendantsCost)}`),
    orDash(row.cacheWriteShare, formatPercent),
    [row.id, row.title, row.archived && t("(archived)"), originOf(row)].filter(Boolean).join(" "),
  ]);
  const legend = t("Cost is what a session paid itself, and Children what its subagents and forks paid.");
  return [
    table([head, ...body], [false, false, true, ...ifFamilies(true), true]),
    "\n",
    ...ifFamilies(paragraph(legend, "", "dim")),
    paragraph(t("Writes is the share of the cost that went on cache writes. To open a session:"), "", "dim"),
    commandLine(["prunescope", "report", folder, "--session", rows[0].id]),
  ];
}
