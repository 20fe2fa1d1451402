import { installationOf } from "../../config/assumptions/installation";
import { readConfig } from "../../config/file/read";
import { formatOf, readFromDisk } from "../../config/file/tree";
import { findKey, isComparison } from "../../config/keys";
import { changeFor, pinnedAssumptions, planChange } from "../../config/write/change";
import { planEdit } from "../../config/write/edit";
import { configSnippet, strategyYaml, toJson5 } from "../../config/write/snippet";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { AnswerTo, ParamsOf } from "../protocol";
import { toInputs } from "../setting-inputs";
import type { QuestionContext } from "./context";

/** Sentences on what was typed and is not a setting that any config could take. */
function leftOut({ view: { set }, errors }: QuestionContext): string[] {
  const assumptions = Object.keys(set)
    .filter((name) => findKey(name)?.group === "assumptions")
    .join(", ");
  return [
    ...Object.entries(errors.set).map(([name, why]) => `${t("{0} is left out.", name)} ${why}`),
    ...(assumptions ? [t("A previewed {0} is not a setting, so it is not written.", assumptions)] : []),
  ];
}

export function snippet(scene: QuestionContext): AnswerTo<"snippet"> {
  const { set, asRan } = scene.view;
  const { writes, refusals, cautions } = changeFor(set, asRan.resolution);
  return {
    config: configSnippet(writes),
    yaml: strategyYaml(set),
    refusals: [...refusals, ...leftOut(scene)],
    cautions,
  };
}

export async function edit(scene: QuestionContext, { unsaved }: ParamsOf<"edit">): Promise<AnswerTo<"edit">> {
  const { transcript, watchPaths } = scene.inspection;
  const { set, asRan } = scene.view;
  const [file] = watchPaths.config;
  if (!file) throw new UsageError(t("No openclaw.json was found for this session."));
  if (formatOf(file) === "yaml")
    throw new UsageError(t("OpenClaw does not read {0}. Choose an openclaw.json to apply the settings to.", file));

  // The text that will be edited decides what is needed, and it can be newer than the one that the view was made from.
  const readText = async (path: string): Promise<string> => unsaved[path] ?? readFromDisk(path);
  const config = await readConfig(file, process.env, readText);
  const { release, scenario, values } = asRan.resolution;
  const change = planChange(set, installationOf(transcript, config, release, scenario.route), values);
  const comparisons = Object.keys(set).filter(isComparison).join(", ");
  return {
    keys: change.keys,
    summary: change.writes.map(({ path, value }) => `${path.at(-1) as string}: ${toJson5(value)}`).join(", "),
    texts: change.writes.flatMap(({ value }) => value).filter((value) => typeof value === "string"),
    edits: await planEdit(file, change.writes, readText, process.env),
    pinned: toInputs(pinnedAssumptions(change, asRan.resolution)),
    refusals: [
      ...change.refusals,
      ...leftOut(scene),
      ...(comparisons ? [t("{0} is only for comparison: no OpenClaw release has it.", comparisons)] : []),
    ],
    cautions: change.cautions,
  };
}
