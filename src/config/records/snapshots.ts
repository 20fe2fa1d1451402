import { createHash } from "node:crypto";
import { statOf } from "../../sources/containers/files";
import { InputError } from "../../util/errors";
import { readConfig } from "../file/read";
import { readFromDisk } from "../file/tree";
import type { Config, ConfigSetting } from "../types";

/** A config as one file held it. */
export interface Snapshot {
  config: Config;
  /** Of the main file's text, as in OpenClaw's audit log. */
  hash: string;
  modifiedAt: number;
  /** When a file that it includes last changed, or 0. Its settings are known from then on only. */
  includesAt: number;
}

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");

const modifiedAt = (file: string): number => Math.floor(statOf(file)?.mtimeMs ?? 0);

/** Reads a config, or a backup in its place. Null if that cannot be read. `known` saves parsing it again. */
export async function takeSnapshot(configFile: string, source = configFile, known?: Config): Promise<Snapshot | null> {
  if (!statOf(source)?.isFile()) return null;
  try {
    const text = await readFromDisk(source);
    const config =
      known ?? (await readConfig(configFile, process.env, (file) => (file === configFile ? text : readFromDisk(file))));
    return {
      config: { ...config, settings: config.settings.map(withoutFilledInText) },
      hash: hashOf(text),
      modifiedAt: modifiedAt(source),
      includesAt: Math.max(0, ...config.files.slice(1).map(modifiedAt)),
    };
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** A variable may have put a secret into a text, so only the way in which it is written is kept. */
function withoutFilledInText(setting: ConfigSetting): ConfigSetting {
  const { value, written } = setting;
  const isAsWritten = !written || [value].flat().every((text, index) => text === written[index]);
  return isAsWritten ? setting : { ...setting, value: null, problem: "unset-variable" };
}

/** Gives a setting that uses variables its value again, if today's config writes it in the same way. */
export function withTodaysVariables(config: Config, today: Config): Config {
  const settings = config.settings.map((setting): ConfigSetting => {
    const { problem, ...others } = setting;
    if (!problem || !setting.written) return setting;
    const same = today.settings.find(
      ({ key, written }) => key === setting.key && JSON.stringify(written) === JSON.stringify(setting.written),
    );
    return same ? { ...others, value: same.value } : setting;
  });
  return { ...config, settings };
}
