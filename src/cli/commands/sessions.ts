import { readBills } from "../../catalog/bill";
import { settle, type SessionBill, type SessionCosts } from "../../catalog/family";
import { readConfig } from "../../config/file/read";
import { orDash } from "../../inspection/report/tables";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { FolderPass } from "../../sources/folder-pass";
import { UsageError } from "../../util/errors";
import { formatMoney, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import { describeNotice } from "../../wording/notice";
import type { Call } from "../arguments";
import { findSessions } from "../find-sessions";
import { json, withProgress, write } from "../output";
import { bullets, commandLine, paragraph, section, table } from "../terminal";

type SessionRow = ListedSession & SessionCosts;

const ORDERS = new Map<string, (row: SessionRow) => number | null>([
  ["date", (row) => row.updatedAt],
  ["cost", (row) => row.cost],
  ["cache-writes", (row) => row.cacheWriteShare],
]);

export async function run({ path, flags }: Call): Promise<void> {
  const { sort = "date", agent, config, "no-costs": skipsCosts } = flags;
  const rank = ORDERS.get(sort);
  if (!rank) throw new UsageError(t("--sort must be one of: {0}.", [...ORDERS.keys()].join(", ")), "sort");
  if (skipsCosts && sort !== "date") throw new UsageError(t("With --no-costs, sessions can only be sorted by date."));
  // An unreadable config is one error, not a notice for every session.
  if (config !== undefined) await readConfig(config, process.env);
  const { folder, sessions, notices } = await findSessions(path, agent);
  const bills = new Map<ListedSession, SessionBill[]>();
  const pass = new FolderPass();
  await withProgress(async (show) => {
    for (const session of skipsCosts ? [] : sessions) {
      show(t("Reading sessions: {0} of {1}", bills.size, sessions.length));
      const read = await readBills(session, { config, pass });
      if (read.problem) notices.push({ kind: "no-cost", file: session.file, error: read.problem });
      bills.set(session, read.bills);
    }
  });
  const rows = settle(sessions, (session) => bills.get(session) ?? [])
    .map(({ session, costs }): SessionRow => ({ ...session, ...costs }))
    .sort((a, b) => (rank(b) ?? -1) - (rank(a) ?? -1));
  const sentences = notices.map(describeNotice);
  if (!flags.json) return write([...sessionsText(rows, folder), section(t("Notices"), bullets(sentences))]);
  const dated = rows.map((row) => ({ ...row, listedBy: undefined, updatedAt: new Date(row.updatedAt).toJSON() }));
  return write([json({ sessions: dated, notices: sentences }), "\n"]);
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
