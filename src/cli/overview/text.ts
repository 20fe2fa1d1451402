import { groupTables, moneyOrDash, scopeOf, titlesIn, type Shown } from "../../catalog/report/shown";
import { dayOf } from "../../overview/periods";
import type { Lead, Overview } from "../../overview/types";
import { formatMoney } from "../../util/format";
import { t } from "../../util/translate";
import { answersOf, briefly, describeCoverage, describeFindingIn } from "../../wording/overview";
import { describeChange } from "../../wording/overview-changes";
import { bullets, commandLine, paragraph, section, table } from "../terminal";

const MOST = { options: 3, changes: 3, sessions: 5 };
const MARGIN = "     ";

export async function overviewText(shown: Shown, folder: string): Promise<string[]> {
  const { overview, query, members, notices } = shown;
  const where = (lead?: Lead | null): string =>
    lead && lead.request !== null
      ? ` ${t("See request {0} of session {1}.", lead.request + 1, members[lead.member].session.id)}`
      : "";
  return [
    paragraph(scopeOf(query), "", "dim"),
    ...answersOf(overview).flatMap(({ id, sentence, details }) => {
      const firstLed = id === "pruning" ? undefined : details.find(({ lead }) => lead);
      return [
        paragraph(sentence, "", "bold"),
        ...details.map((detail) => paragraph(detail.text + (detail === firstLed ? where(detail.lead) : ""), "  ")),
        ...(id === "cost" ? notices.figures.map((text) => paragraph(text, "  ", "yellow")) : []),
      ];
    }),
    ...groupTables(shown).map((rows) => `\n${table(rows)}`),
    section(t("What would save most"), adviceText(shown)),
    section(t("Did the changes work?"), changesText(overview)),
    section(t("Most expensive sessions"), await sessionsText(shown, folder)),
    section(t("Notices"), bullets(notices.reading)),
  ];
}

function adviceText({ advice: { options, sentence, drivers, covers, snippet }, overview }: Shown): string {
  if (!overview.totals.cost) return "";
  const best = options
    .slice(0, MOST.options)
    .map(
      (option, place) =>
        paragraph(option.title, `  ${place + 1}. `, "bold") + paragraph(briefly(option).join(" "), MARGIN),
    );
  const more = snippet ? ` ${t("prunescope advise gives every option, with the lines for openclaw.json.")}` : "";
  return [
    // Where there is a setting to write, the options say all that the conclusion does.
    snippet ? "" : paragraph(sentence, "  "),
    ...best,
    ...drivers.map((driver) => paragraph(driver, "  ")),
    paragraph(describeCoverage(covers) + more, "  ", "dim"),
  ].join("");
}

function changesText({ changes }: Overview): string {
  const latest = changes.slice(0, MOST.changes).map(describeChange);
  const more = changes.length - latest.length;
  return [
    ...latest.map(
      ({ day, title, verdict }) =>
        paragraph(t("{0}: {1}", day, title), "  ", "bold") + paragraph(verdict.join(" "), MARGIN),
    ),
    more > 0 ? paragraph(t("Earlier changes, which --json and --markdown list: {0}.", more), "  ", "dim") : "",
  ].join("");
}

async function sessionsText(shown: Shown, folder: string): Promise<string> {
  const { overview, members } = shown;
  const rows = overview.sessions.slice(0, MOST.sessions).filter(({ cost }) => cost);
  if (rows.length === 0) return "";
  const titles = await titlesIn(shown);
  const width = Math.max(...rows.map(({ cost }) => moneyOrDash(cost).length));
  const lines = rows.map((row, place) => {
    const { session, summary } = members[row.member];
    const lead = `  ${moneyOrDash(row.cost).padStart(width)}  `;
    const margin = " ".repeat(lead.length);
    const facts = [
      session.agent,
      row.lastActive > 0 && t("last active {0}", dayOf(row.lastActive)),
      row.missCost && t("{0} on misses", formatMoney(row.missCost)),
    ];
    const finding = describeFindingIn(row, summary!.ranBy === "openclaw");
    return [
      paragraph(titles[place] ? `${titles[place]} (${session.id})` : session.id, lead),
      paragraph(facts.filter(Boolean).join(", "), margin, "dim"),
      finding && paragraph(finding, margin),
    ].join("");
  });
  const command = ["prunescope", "report", folder, "--session", members[rows[0].member].session.id];
  return [...lines, paragraph(t("To open one:"), "  ", "dim"), commandLine(command)].join("");
}
