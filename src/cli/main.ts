#!/usr/bin/env node
import { version } from "../../package.json";
import { InputError, isUsersError, UsageError } from "../util/errors";
import { t } from "../util/translate";
import { parseCall, type Call, type CommandName } from "./arguments";
import { warn, write } from "./output";

const EXIT = { failure: 1, usage: 2 };

/** Loaded on demand, so that a command pays for no other at start-up. */
const COMMANDS: Record<CommandName, () => Promise<{ run(call: Call): Promise<void> }>> = {
  report: () => import("./commands/report"),
  context: () => import("./commands/context"),
  advise: () => import("./commands/advise"),
  sessions: () => import("./commands/sessions"),
  overview: () => import("./commands/overview"),
};

async function main(): Promise<void> {
  const call = parseCall(process.argv.slice(2));
  if (call.flags.version) return write([`${version}\n`]);
  if (call.flags.help || !call.command) return (await import("./help")).printHelp(call.command);
  await (await COMMANDS[call.command]()).run(call);
}

function fail(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  warn(isUsersError(error) ? message : t("Something unexpected went wrong: {0}", message));
  process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== "EPIPE") fail(new InputError(t("The output cannot be written ({0}).", String(error.code))));
  process.exit();
});
process.stderr.on("error", () => {});
main().catch(fail);
