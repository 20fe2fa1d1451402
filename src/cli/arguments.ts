import { parseArgs } from "node:util";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";

const OPTIONS = {
  request: { type: "string" },
  search: { type: "string" },
  requests: { type: "boolean" },
  verbose: { type: "boolean" },
  trace: { type: "string" },
  json: { type: "boolean" },
  markdown: { type: "boolean" },
  csv: { type: "boolean" },
  session: { type: "string" },
  agent: { type: "string" },
  sort: { type: "string" },
  "no-costs": { type: "boolean" },
  since: { type: "string" },
  until: { type: "string" },
  by: { type: "string" },
  compare: { type: "boolean" },
  "fail-if": { type: "string", multiple: true },
  "no-cache": { type: "boolean" },
  config: { type: "string" },
  release: { type: "string" },
  route: { type: "string" },
  window: { type: "string" },
  assume: { type: "string", multiple: true },
  set: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

export type Flag = keyof typeof OPTIONS;

const ASSUMING = ["config", "release", "route", "window", "assume"] as const;

export const FLAGS_OF = {
  report: ["requests", "verbose", "json", "markdown", "csv", "session", "trace", ...ASSUMING, "set"],
  context: ["request", "search", "verbose", "json", "session", ...ASSUMING, "set"],
  advise: ["json", "session", "agent", "no-cache", ...ASSUMING],
  sessions: ["json", "agent", "sort", "no-costs", "no-cache", "config"],
  overview: ["since", "until", "by", "compare", "fail-if", "agent", "json", "csv", "markdown", "no-cache", ...ASSUMING],
} satisfies Record<string, Flag[]>;

export type CommandName = keyof typeof FLAGS_OF;

export interface Call {
  command: CommandName | null;
  path: string | undefined;
  flags: ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];
}

export function parseCall(args: string[]): Call {
  const { values: flags, positionals } = parse(args);
  if (positionals[0] === "help") return parseCall([...positionals.slice(1), "--help"]);
  const [name, path, extra] = positionals;
  const isQuestion = flags.help || flags.version;
  if (name === undefined && (isQuestion || args.length === 0)) return { command: null, path, flags };
  if (!Object.hasOwn(FLAGS_OF, name)) {
    throw new UsageError(t("Start with a command: {0}. See prunescope --help.", Object.keys(FLAGS_OF).join(", ")));
  }
  const command = name as CommandName;
  if (isQuestion) return { command, path, flags };
  const foreign = Object.keys(flags).find((flag) => !(FLAGS_OF[command] as string[]).includes(flag));
  if (foreign) throw new UsageError(t("{0} does not take --{1}. See prunescope {0} --help.", command, foreign));
  if (extra !== undefined) {
    throw new UsageError(t("{0} takes one path, and {1} is a second. Quote a path that holds spaces.", command, extra));
  }
  return { command, path, flags };
}

function parse(args: string[]): { values: Call["flags"]; positionals: string[] } {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    // Node follows the cause with advice on its own parser.
    const [cause] = (error as Error).message.split(/\.\s/);
    throw new UsageError(t("{0}. See prunescope --help.", cause));
  }
}
