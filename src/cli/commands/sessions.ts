import { sessionCosts, type SessionCosts } from "../../catalog/costs";
import { readConfig } from "../../config/file/read";
import { orDash } from "../../inspection/report/tables";
import type { ListedSession } from "../../sources/discovery/list-sessions";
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
  const rows: SessionRow[] = [];
  await withProgress(async (show) => {
    for (const session of sessions) {
      show(t("Reading sessions: {0} of {1}", rows.length, sessions.length));
      const { problem, ...costs } = skipsCosts ? NO_COSTS : await sessionCosts(session, config);
      if (problem) notices.push({ kind: "no-cost", file: session.file, error: problem });
      rows.push({ ...session, ...costs });
    }
  });
  rows.sort((a, b) => (rank(b) ?? -1) - (rank(a) ?? -1));
  const sentences = notices.map(describeNotice);
  if (!flags.json) return write([...sessionsText(rows, folder), section(t("Notices"), bullets(sentences))]);
  const dated = rows.map((row) => ({ ...row, updatedAt: new Date(row.updatedAt).toJSON() }));
  return write([json({ sessions: dated, notices: sentences }), "\n"]);
}

const NO_COSTS: SessionCosts = { cost: null, cacheWriteShare: null };

function sessionsText(rows: SessionRow[], folder: string): string[] {
  if (rows.length === 0) return [paragraph(t("No sessions were found in {0}.", folder))];
  const head = [t("Updated (UTC)"), t("Agent"), t("Cost"), t("Writes"), t("Session")];
  const body = rows.map(({ updatedAt, agent, cost, cacheWriteShare, id, title, archived }) => [
    new Date(updatedAt).toJSON()?.slice(0, 16).replace("T", " ") ?? "–",
    agent ?? "–",
    orDash(cost, formatMoney),
    orDash(cacheWriteShare, formatPercent),
    [id, title, archived && t("(archived)")].filter(Boolean).join(" "),
  ]);
  return [
    table([head, ...body], [false, false, true, true]),
    "\n",
    paragraph(t("Writes is the share of the cost that went on cache writes. To open a session:"), "", "dim"),
    commandLine(["prunescope", "report", folder, "--session", rows[0].id]),
  ];
}
