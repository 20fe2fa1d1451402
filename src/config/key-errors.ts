// The errors that refuse a key or its value. No message repeats a value, which could be a secret.
import { NEWEST_RELEASE, RELEASES } from "../engine";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import { findKey, KEYS, type Key } from "./keys";
import type { KeyProblem } from "./types";

export const errorFor = (problem: KeyProblem): UsageError => new UsageError(problemMessage(problem), problem.key);

/** Throws for the first problem, if there is one. */
export function refuseAny([problem]: readonly KeyProblem[]): void {
  if (problem) throw errorFor(problem);
}

export function problemMessage(problem: KeyProblem): string {
  switch (problem.kind) {
    case "unknown-key":
      return noSuchKey(problem.key);
    case "wrong-form":
      return validForms(findKey(problem.key)!);
    case "preview-only":
      return t("{0} is no setting, and can only be previewed.", problem.key);
    case "not-in-release":
      return notInRelease(findKey(problem.key)!, problem.release);
    case "unreadable-in-release":
      return whyUnreadable(findKey(problem.key)!, problem.release);
  }
}

function noSuchKey(name: string): string {
  if (name.includes("@") && findKey(name.split("@")[0]))
    return t("Only a correction can name requests, as in ttl@12-30, or ttl@12- for all from that one on.");
  const lastPart = (path: string): string => path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const alike = KEYS.filter((known) => lastPart(known.name) === lastPart(name));
  const names = (alike.length > 0 ? alike : KEYS).map((known) => known.name);
  return t("There is no setting called {0}. Use one of: {1}.", name, names.join(", "));
}

function validForms({ name, type, choices = [], min = 0, max }: Key): string {
  switch (type) {
    case "choice":
      return t("{0} must be one of: {1}.", name, choices.join(", "));
    case "boolean":
      return t("{0} must be true or false.", name);
    case "count":
      return max
        ? t("{0} must be a whole number from {1} to {2}.", name, min, max)
        : t("{0} must be a whole number, {1} or more.", name, min);
    case "ratio":
      return t("{0} must be a number from 0 to 1, such as 0.3.", name);
    case "duration":
      return t('{0} must be a duration such as "90s", "5m" or "1.5h", in ms, s, m, h or d and without spaces.', name);
    case "bytes":
      return t('{0} must be a number of bytes, or a size such as "20mb".', name);
    case "text":
      return t("{0} must be text.", name);
    case "list":
      return t('{0} must be a list of tool names, such as ["read", "web_*"].', name);
    case "release":
      return t(
        "{0} must be a version such as {1}, no older than {2}.",
        name,
        NEWEST_RELEASE.version,
        RELEASES[0].version,
      );
  }
}

function notInRelease({ name, accepts }: Key, version: string): string {
  const takers = RELEASES.filter(({ rules }) => accepts(rules)).map((release) => release.version);
  return t(
    "OpenClaw {0} has no setting {1}. Choose a release from {2} to {3} to use it.",
    version,
    name,
    takers[0],
    takers[takers.length - 1],
  );
}

function whyUnreadable({ name, type }: Key, version: string): string {
  if (type === "duration")
    return t('OpenClaw {0} reads only one unit in {1}: write "90m", not "1h30m".', version, name);
  return name === "cacheRetention"
    ? t("In OpenClaw {0}, {1} must be short or long.", version, name)
    : t("In OpenClaw {0}, {1} must be strict or off.", version, name);
}
