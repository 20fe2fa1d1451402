import { totalsOf } from "../../overview/groups";
import type { OverviewTotals } from "../../overview/types";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "=": (a, b) => a === b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

export interface Limit {
  text: string;
  name: keyof OverviewTotals;
  holds(value: number): boolean;
}

export function limitOf(text: string): Limit {
  const refuse = (message: string): UsageError => new UsageError(message, "fail-if");
  const [, name, sign, number] = /^([^<>=!]*)([<>=!]+)(.*)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  if (sign === undefined) {
    throw refuse(
      t(
        "--fail-if \"{0}\" compares nothing. Write a test such as 'cost>20', in quotes, or the shell takes the > for itself.",
        text,
      ),
    );
  }
  const names = Object.keys(totalsOf([]));
  if (!names.includes(name)) throw refuse(t('--fail-if knows no total "{0}". There are: {1}.', name, names.join(", ")));
  if (!Object.hasOwn(COMPARISONS, sign))
    throw refuse(t('--fail-if knows no comparison "{0}". There are: {1}', sign, Object.keys(COMPARISONS).join(" ")));
  if (number === "" || !Number.isFinite(Number(number)))
    throw refuse(t('--fail-if needs a plain number after {0}, such as 20 or 0.4, and not "{1}".', sign, number));
  return { text, name: name as Limit["name"], holds: (value) => COMPARISONS[sign](value, Number(number)) };
}
