// What the user has said about a session holds wherever that session is read.
import type { Overrides } from "../config/types";
import type { Inspection } from "../inspection/inspection";
import { parseInputs } from "../inspection/setting-inputs";
import type { Transcript } from "../transcript/model";
import type { SettingInputs } from "../inspection/protocol";

/** By `memoryKeyOf`: the corrections as they were typed, and a config file that was chosen. */
export type Choices = Record<string, { assume: SettingInputs; config?: string }>;

/** A file without a header is named after its path, which others may share, so the first entry's id is added. */
export const memoryKeyOf = ({ info, entries }: Transcript): string => `${info.id} ${entries[0]?.id}`;

export async function useChosenConfig(inspection: Inspection, choices: Choices): Promise<void> {
  const config = choices[memoryKeyOf(inspection.transcript)]?.config;
  if (config) await inspection.reloadConfig(config);
}

/** As in the inspector, a correction that cannot be used is left out. */
export function savedCorrections(inspection: Inspection, choices: Choices): Overrides {
  const assume = choices[memoryKeyOf(inspection.transcript)]?.assume;
  return assume ? parseInputs(inspection, { assume, set: {}, branch: null }).assume : {};
}
