import { adviceOn, describeAdvice, problemsOf } from "../../catalog/advice";
import { adviseSession } from "../../catalog/session-advice";
import type { Overrides } from "../../config/types";
import type { SessionAdvice } from "../../inspection/report/shape";
import { isFolder } from "../../sources/containers/files";
import { UsageError } from "../../util/errors";
import { formatCount, formatDuration, formatMoney } from "../../util/format";
import { t } from "../../util/translate";
import type { WordedAdvice } from "../../wording/advice";
import type { WordedOption } from "../../wording/advice-options";
import type { Call } from "../arguments";
import { flagsFor, inputsOf, withSession } from "../inputs";
import { json, write } from "../output";
import { needSessions, readFolder } from "../read-folder";
import { bullets, commandLine, pairs, paragraph, section, table, verbatim } from "../terminal";

export async function run(call: Call): Promise<void> {
  const { path, flags } = call;
  const { assume } = inputsOf(call);
  const print = (result: SessionAdvice): Promise<void> => {
    const { advice, ...rest } = result;
    return write(flags.json ? [json({ ...advice, ...rest }), "\n"] : adviceText(result));
  };
  const isOneSession = flags.session !== undefined || (path !== undefined && !isFolder(path));
  if (!isOneSession) return print(await weighFolder(call, assume));
  if (flags.agent !== undefined) throw new UsageError(t("--agent chooses among a folder's sessions, not within one."));
  return withSession(call, async (inspection) => print(await adviseSession(inspection, assume)));
}

async function weighFolder(call: Call, assume: Overrides): Promise<SessionAdvice> {
  const { chosen, summaries } = needSessions(await readFolder(call, "analysis", assume));
  return describeAdvice(adviceOn(chosen), [...summaries.notices, ...problemsOf(chosen)]);
}

function adviceText({ advice, snippet, notices }: SessionAdvice): string[] {
  const { sentence, drivers, options, offers, cost, sessions, longestPauseMs } = advice;
  const weighed = [
    [t("Sessions with a price"), formatCount(sessions)],
    ...(cost === null ? [] : [[t("Cost as they ran"), formatMoney(cost)]]),
    [t("Longest pause"), formatDuration(longestPauseMs)],
  ];
  return [
    paragraph(sentence, "", "bold"),
    ...drivers.map((driver) => paragraph(driver)),
    section(
      t("Options, best first (their savings do not add up)"),
      options.map((option, place) => optionText(option, `${place + 1}.`)).join(""),
    ),
    section(t("To keep what the agent needed later"), offers.map((offer) => optionText(offer, "-")).join("")),
    section(
      t("Merge this into openclaw.json"),
      snippet && paragraph(options.find(({ set }) => set)!.title, "  ") + verbatim(snippet.trimEnd()),
    ),
    section(
      t("Estimated saving against today's settings, by the pause before pruning (ttl)"),
      table(curveRows(advice)),
    ),
    section(t("Weighed"), pairs(weighed)),
    section(t("Notices"), bullets(notices)),
  ];
}

function optionText({ title, sentences, preview }: WordedOption, mark: string): string {
  const lead = `  ${mark} `;
  const margin = " ".repeat(lead.length);
  return [
    paragraph(title, lead, "bold"),
    ...sentences.map((sentence) => paragraph(sentence, margin)),
    preview
      ? paragraph(t("To preview it, add this to prunescope report:"), margin, "dim") +
        margin +
        commandLine(flagsFor("set", preview)).trimStart()
      : "",
  ].join("");
}

function curveRows({ curve }: WordedAdvice): string[][] {
  const rows = curve.map(({ ttl, saving: { value, low, high }, belowLifetime }) => [
    ttl,
    ...[value, low, high].map(formatMoney),
    belowLifetime ? t("Would prune while the cache is warm") : "",
  ]);
  return [["ttl", t("Saving"), t("Low"), t("High"), ""], ...rows];
}
