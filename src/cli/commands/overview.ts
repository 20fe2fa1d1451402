import { KnownFigures } from "../../catalog/cache/known-figures";
import { subjectOf } from "../../catalog/summarise";
import { SLOT_MS } from "../../overview/summary";
import type { OverviewQuery, OverviewTotals } from "../../overview/types";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Call } from "../arguments";
import { chooseFolder } from "../find-sessions";
import { inputsOf } from "../inputs";
import { json, warn, write } from "../output";
import { overviewCsv, overviewJson } from "../../catalog/report/data";
import { limitOf, type Limit } from "../overview/fail-if";
import { overviewMarkdown } from "../../catalog/report/markdown";
import { queryOf } from "../overview/query";
import { figure, show, type Shown } from "../../catalog/report/shown";
import { overviewText } from "../overview/text";
import { needSessions, readFolder } from "../read-folder";

const LIMIT_PASSED = 3;

export async function run(call: Call): Promise<void> {
  const { flags } = call;
  if ([flags.json, flags.markdown, flags.csv].filter(Boolean).length > 1)
    throw new UsageError(t("Choose one of --json, --markdown and --csv."));
  const now = Date.now();
  const query = queryOf(flags, now);
  const limits = (flags["fail-if"] ?? []).map(limitOf);
  const { folder, shown } = await showFolder(call, query);
  if (query.compare && query.until! > now + SLOT_MS)
    shown.notices.figures.push(t("This period is not over yet, and is compared with a whole one."));
  // The status is set first, since a reader that closes the pipe ends the process.
  const verdicts = limits.flatMap((limit) => check(limit, shown.overview.totals));
  if (flags.json) await write([json(await overviewJson(shown)), "\n"]);
  else if (flags.csv) await write([await overviewCsv(shown)]);
  else await write(flags.markdown ? [overviewMarkdown(shown)] : await overviewText(shown, folder));
  const { reading, figures } = shown.notices;
  for (const sentence of [...(flags.csv || flags.markdown ? reading : []), ...(flags.csv ? figures : []), ...verdicts])
    warn(sentence);
}

async function showFolder(call: Call, query: OverviewQuery): Promise<{ folder: string; shown: Shown }> {
  const { config, csv, markdown, "no-cache": isFresh } = call.flags;
  const { assume } = inputsOf(call);
  const { folder } = chooseFolder(call.path);
  // What is made to be shared hides names that only all the summaries together hold.
  const known = isFresh || csv || markdown ? null : new KnownFigures(subjectOf(folder, { config, assume }), query);
  const read = await readFolder(call, "changes", assume, query, known?.holds);
  const recalled = known?.recall(read.summaries);
  if (recalled) {
    const summaries = { ...read.summaries, members: recalled.members };
    return { folder, shown: show({ summaries, chosen: [] }, query, recalled.figured) };
  }
  const figured = figure(needSessions(read).summaries, query);
  known?.keep(read.summaries, figured);
  return { folder, shown: show(read, query, figured) };
}

function check({ text, name, holds }: Limit, totals: OverviewTotals): string[] {
  const value = totals[name];
  if (value === null) return totals.requests > 0 ? [t("{0} was not tested, since {1} is not known.", text, name)] : [];
  if (!holds(value)) return [];
  process.exitCode = LIMIT_PASSED;
  return [t("{0} holds: {1} is {2}.", text, name, Number(value.toPrecision(6)))];
}
