import type { OverviewTotals } from "../../overview/types";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Call } from "../arguments";
import { inputsOf } from "../inputs";
import { json, warn, write } from "../output";
import { overviewCsv, overviewJson } from "../../catalog/report/data";
import { limitOf, type Limit } from "../overview/fail-if";
import { overviewMarkdown } from "../../catalog/report/markdown";
import { queryOf } from "../overview/query";
import { show } from "../../catalog/report/shown";
import { overviewText } from "../overview/text";
import { needSessions, readFolder } from "../read-folder";

const LIMIT_PASSED = 3;

export async function run(call: Call): Promise<void> {
  const { flags } = call;
  if ([flags.json, flags.markdown, flags.csv].filter(Boolean).length > 1)
    throw new UsageError(t("Choose one of --json, --markdown and --csv."));
  const query = queryOf(flags, Date.now());
  const limits = (flags["fail-if"] ?? []).map(limitOf);
  const read = needSessions(await readFolder(call, "changes", inputsOf(call).assume, query));
  const shown = show(read, query);
  // The status is set first, since a reader that closes the pipe ends the process.
  const verdicts = limits.flatMap((limit) => check(limit, shown.overview.totals));
  if (flags.json) await write([json(await overviewJson(shown)), "\n"]);
  else if (flags.csv) await write([await overviewCsv(shown)]);
  else await write(flags.markdown ? [overviewMarkdown(shown)] : await overviewText(shown, read.folder));
  const { reading, figures } = shown.notices;
  for (const sentence of [...(flags.csv || flags.markdown ? reading : []), ...(flags.csv ? figures : []), ...verdicts])
    warn(sentence);
}

function check({ text, name, holds }: Limit, totals: OverviewTotals): string[] {
  const value = totals[name];
  if (value === null) return totals.requests > 0 ? [t("{0} was not tested, since {1} is not known.", text, name)] : [];
  if (!holds(value)) return [];
  process.exitCode = LIMIT_PASSED;
  return [t("{0} holds: {1} is {2}.", text, name, Number(value.toPrecision(6)))];
}
