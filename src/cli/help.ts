import { t } from "../util/translate";
import { FLAGS_OF, type CommandName, type Flag } from "./arguments";
import { write } from "./output";
import { commandLine, heading, pairs, paragraph, section } from "./terminal";

type Topic = [usage: string, purpose: string, example: string];

const topics = (): Record<CommandName, Topic> => ({
  report: [
    "report FILE",
    t("Whether pruning ran, what the session cost, why the cache missed, and what deserves attention."),
    "report session.jsonl --set mode=cache-ttl --set ttl=10m",
  ],
  context: [
    "context FILE --request N",
    t("The history as it was sent to the model at one request."),
    "context session.jsonl --request last",
  ],
  advise: [
    "advise [FILE|DIR]",
    t("What to set, or that nothing would help. A folder's sessions are weighed together."),
    "advise --agent main",
  ],
  sessions: [
    "sessions [DIR]",
    t("The sessions of a state folder, by default ~/.openclaw, with what each cost."),
    "sessions --sort cost",
  ],
  overview: [
    "overview [DIR]",
    t("What a state folder cost, why, what would save most, and whether the last change worked."),
    "overview --since 7d --compare",
  ],
});

const flagTexts = (): Record<Exclude<Flag, "help" | "version">, [value: string, purpose: string]> => ({
  request: ["N", t('A number from 1, "last" or "all".')],
  search: [
    "TEXT",
    t("List the entries that hold a text, and whether the model could read it. By default at the last request."),
  ],
  requests: ["", t("Add a table of requests.")],
  verbose: ["", t("Add the details, and how they were worked out.")],
  json: ["", t("Print JSON, for programs.")],
  markdown: ["", t("Print a report to share, without message text, paths or ids.")],
  csv: ["", t("Print a table for a spreadsheet: the requests, or the overview's groups.")],
  session: ["ID", t("Choose a session, where a database or a folder holds several.")],
  agent: ["NAME", t("Only this agent's sessions.")],
  sort: ["ORDER", t("date, cost or cache-writes; the highest first.")],
  "no-costs": ["", t("List at once, without reading each session. The dates are then those of the files.")],
  since: ["DATE", t("From this day on, such as 2026-12-01, in local time. Or the last 24h or 7d.")],
  until: ["DATE", t("Up to and including this day.")],
  by: ["GROUP", t("Share out the cost by day, agent, model, trigger, cause or token.")],
  compare: ["", t("Explain the difference from the period of equal length before.")],
  "fail-if": ["TEST", t("Exit with status 3 if a total passes a test, such as 'cost>20'. Repeatable.")],
  "no-cache": ["", t("Read every session again, and save nothing.")],
  config: ["FILE", t("An openclaw.json. By default, that of the state folder which holds the session.")],
  release: ["VERSION", t("The OpenClaw release that ran, such as 2026.9.6.")],
  trace: ["FILE", t("A cache trace that is not in its usual place.")],
  route: ["ROUTE", t("The connection to Anthropic: api-key, oauth (a subscription login) or proxy.")],
  window: ["TOKENS", t("The model's context window.")],
  assume: ["KEY=VALUE", t("A setting that really ran, such as ttl=1h for the pause before pruning. Repeatable.")],
  set: ["KEY=VALUE", t("Preview another setting, or release=, route= or window=. Repeatable.")],
});

export const printHelp = (command: CommandName | null): Promise<void> =>
  write(command ? commandHelp(command) : overview());

function overview(): string[] {
  return [
    paragraph(
      t(
        "OpenClaw prunes old tool results and images from what it sends to the model, but stores the conversation whole. Prunescope shows what was sent, what it cost, and what other settings would change.",
      ),
    ),
    section(t("Commands"), pairs(Object.values(topics()).map(([usage, purpose]) => [usage, purpose]))),
    "\n",
    paragraph(t("FILE is an OpenClaw, pi or Claude Code transcript, or OpenClaw's SQLite database. It is only read.")),
    paragraph(t("prunescope COMMAND --help lists a command's options, and --version prints the version.")),
    paragraph(
      t(
        "The exit status is 1 for input that cannot be read, 2 for a wrong call or setting, and 3 if a --fail-if holds.",
      ),
    ),
  ];
}

function commandHelp(command: CommandName): string[] {
  const [usage, purpose, example] = topics()[command];
  const texts = flagTexts();
  const options = FLAGS_OF[command].map((flag) => [`--${flag} ${texts[flag][0]}`, texts[flag][1]]);
  const keys = t(
    'KEY is relative to contextPruning (mode, ttl, tools.allow, tools.deny, hardClear.enabled), or starts with its own group (cacheRetention, compaction., pruning., toolResultTrimming.). A list is JSON: tools.deny=["read"].',
  );
  return [
    paragraph(`prunescope ${usage}`, "", "bold"),
    paragraph(purpose),
    section(t("Options"), pairs(options)),
    command === "sessions" ? "" : `\n${paragraph(keys)}`,
    heading(t("Example")),
    commandLine(["prunescope", ...example.split(" ")]),
  ];
}
