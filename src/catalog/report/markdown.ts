import { hidingVariables } from "../../config/file/variables";
import { asText, list, section, table } from "../../inspection/report/markdown-parts";
import { hidingPathsIn } from "../../inspection/report/shareable";
import { dayOf } from "../../overview/periods";
import { formatCount } from "../../util/format";
import { mapStrings } from "../../util/strings";
import { t } from "../../util/translate";
import { answersOf, describeCoverage, describeFindingIn } from "../../wording/overview";
import { describeChange } from "../../wording/overview-changes";
import { groupTables, moneyOrDash, scopeOf, type Shown } from "./shown";

/** Hides the paths among the names of models and tools, and what the configs' variables put into their settings. */
export function hidingPrivate({ members, overview, advice }: Shown): (text: string) => string {
  const models = members.flatMap(
    ({ summary }) => summary?.models.map(({ name }) => name.slice(name.indexOf("/") + 1)) ?? [],
  );
  const names = new Set(models);
  const figures = [overview.changes, overview.sessions, advice.options.map(({ preview, loses }) => [preview, loses])];
  mapStrings(figures, (name) => (names.add(name), name));
  const rewrites = [
    ...[...new Set(members.map(({ config }) => config))].map(hidingVariables),
    hidingPathsIn([...names]),
  ];
  return (text) => rewrites.reduce((hidden, rewrite) => rewrite(hidden), text);
}

/** To share: it holds no message text, titles, paths or ids. */
export function overviewMarkdown(shown: Shown): string {
  const { overview, members, advice, notices, query } = shown;
  const sessions = overview.sessions.filter(({ cost }) => cost);
  const parts = mapStrings(
    {
      answers: answersOf(overview).map(({ sentence, details }) =>
        [sentence, ...details.map(({ text }) => text)].join(" "),
      ),
      tables: groupTables(shown),
      advice: overview.totals.cost
        ? [advice.sentence, ...advice.drivers, describeCoverage(advice.covers)].join(" ")
        : "",
      options: advice.options.map(({ title, sentences }) => `${title}. ${sentences.join(" ")}`),
      changes: overview.changes
        .map(describeChange)
        .map(({ day, title, verdict }) => `${t("{0}: {1}", day, title)}. ${verdict.join(" ")}`),
      sessions: sessions.map((row) => [
        members[row.member].session.agent ?? "–",
        row.lastActive > 0 ? dayOf(row.lastActive) : "–",
        moneyOrDash(row.cost),
        moneyOrDash(row.missCost || null),
        describeFindingIn(row, members[row.member].summary!.ranBy === "openclaw") || "–",
      ]),
    },
    hidingPrivate(shown),
  );
  const unread = t(
    "Notices about reading the folder, which name files and are left out here: {0}. Some sessions may be missing.",
    formatCount(notices.reading.length),
  );
  const blocks = [
    `# ${t("Prunescope overview: {0}", asText(scopeOf(query)))}`,
    ...parts.answers.map(asText),
    ...section(t("Cost"), ...parts.tables.map(table)),
    ...section(t("What would save most"), asText(parts.advice), list(parts.options)),
    ...section(t("Did the changes work?"), list(parts.changes)),
    ...section(
      t("Most expensive sessions"),
      table([[t("Agent"), t("Last active"), t("Cost"), t("Misses"), t("Main finding")], ...parts.sessions]),
    ),
    ...section(t("Notices"), list([...notices.figures, ...(notices.reading.length > 0 ? [unread] : [])])),
  ];
  return `${blocks.join("\n\n")}\n`;
}
