import { installationOf } from "../../config/assumptions/installation";
import { readConfig } from "../../config/file/read";
import { formatOf, readFromDisk } from "../../config/file/tree";
import { FROM_TODAY, isComparison, isNoSetting } from "../../config/keys";
import { changeFor, planChange } from "../../config/write/change";
import { planEdit } from "../../config/write/edit";
import type { Refusal } from "../../config/write/placement";
import { configSnippet, strategyYaml, toJson5 } from "../../config/write/snippet";
import { valueAt } from "../../sources/paths";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import { describeCaution, describeRefusal } from "../../wording/config-change";
import type { AnswerTo, ParamsOf } from "../protocol";
import type { QuestionContext } from "./context";

/** What the user entered that is not a setting which any config could take. */
function leftOut({ view: { set }, problems }: QuestionContext): Refusal[] {
  const keys = Object.keys(set).filter((name) => isNoSetting(name) && name !== FROM_TODAY);
  const refusals = problems.set.map((problem): Refusal => ({ kind: "invalid-input", problem }));
  return keys.length > 0 ? [...refusals, { kind: "assumptions", keys }] : refusals;
}

const notOpenClaws = (): string =>
  t("Nothing shows that OpenClaw ran this session, so no change to its config would affect it.");

export function snippet(context: QuestionContext): AnswerTo<"snippet"> {
  const { set, asRan } = context.view;
  if (!context.inspection.transcript.info.writtenByOpenClaw) {
    const yaml = strategyYaml(set);
    return { config: "", yaml, refusals: yaml ? [] : [notOpenClaws()], cautions: [] };
  }
  const { writes, refusals, cautions } = changeFor(set, asRan.resolution);
  return {
    config: configSnippet(writes),
    yaml: strategyYaml(set),
    refusals: [...refusals, ...leftOut(context)].map(describeRefusal),
    cautions: cautions.map(describeCaution),
  };
}

export async function edit(context: QuestionContext, { unsaved }: ParamsOf<"edit">): Promise<AnswerTo<"edit">> {
  const { transcript, watchPaths } = context.inspection;
  const { set, asRan } = context.view;
  if (!transcript.info.writtenByOpenClaw) throw new UsageError(notOpenClaws());
  const [file] = watchPaths.config;
  if (!file) throw new UsageError(t("No openclaw.json was found for this session."));
  if (formatOf(file) === "yaml")
    throw new UsageError(t("OpenClaw does not read {0}. Choose an openclaw.json to apply the settings to.", file));

  // The text that will be edited decides what is needed, and it can be newer than the one that the view was made from.
  const readText = async (path: string): Promise<string> =>
    valueAt(Object.entries(unsaved), path) ?? readFromDisk(path);
  const config = await readConfig(file, process.env, readText);
  const { release, scenario, values } = asRan.resolution;
  const change = planChange(set, installationOf(transcript, config, release, scenario.route), values);
  const comparisons = Object.keys(set).filter(isComparison);
  const refusals = [...change.refusals, ...leftOut(context)];
  if (comparisons.length > 0) refusals.push({ kind: "comparisons", keys: comparisons });
  return {
    keys: change.keys,
    summary: change.writes.map(({ path, value }) => `${path.at(-1) as string}: ${toJson5(value)}`).join(", "),
    texts: change.writes.flatMap(({ value }) => value).filter((value) => typeof value === "string"),
    edits: await planEdit(file, change.writes, readText, process.env),
    refusals: refusals.map(describeRefusal),
    cautions: change.cautions.map(describeCaution),
  };
}
