// How the preview changes when the user edits a setting.
import type { Overview } from "../../src/inspection/answers";
import type { SettingInputs } from "../../src/inspection/protocol";
import { isSameList, readList } from "./tool-rules";

export type Edit = (edits: Record<string, string | null>) => void;

type Past = Pick<Overview, "assumed" | "varyingKeys">;

/** With one of these in the preview, a key that is left out may have another value than it ran with. */
const MOVES_DEFAULTS = ["whatIf.fromToday", "release", "route"];

export const fallsBackToPast = (set: SettingInputs, name: string): boolean =>
  !MOVES_DEFAULTS.some((key) => key !== name && key in set) && !(name === "ttl" && "mode" in set);

/** Whether the whole session ran with this value. */
function isAsRan({ assumed, varyingKeys }: Past, name: string, text: string): boolean {
  const field = assumed.find((each) => each.name === name);
  if (!field || varyingKeys.includes(name)) return false;
  if (field.type === "boolean") return (text === "true") === (field.value === "true");
  return field.type === "list" ? isSameList(readList(text), readList(field.value)) : text === field.value;
}

/** Null takes a key out of the preview, and so does the value that it had anyway. */
export function withEdits(set: SettingInputs, edits: Record<string, string | null>, past: Past): SettingInputs {
  const edited = { ...set };
  for (const [name, text] of Object.entries(edits)) {
    if (text === null || (isAsRan(past, name, text) && fallsBackToPast(edited, name))) delete edited[name];
    else edited[name] = text;
  }
  // Any other pruning key may switch pruning on again, so they go when it is back to off.
  if ("mode" in edits && !("mode" in edited) && isAsRan(past, "mode", "off")) {
    for (const { name, group } of past.assumed) if (group === "contextPruning") delete edited[name];
  }
  return edited;
}
