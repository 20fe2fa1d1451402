import type { Step } from "./types";

export type Plain = Record<string, unknown>;

export const isPlain = (value: unknown): value is Plain =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** { a: { b: 1 } } → { "a.b": 1 }, leaving out what is undefined. */
export function flatten(nested: object, prefix = ""): Plain {
  return Object.fromEntries(
    Object.entries(nested).flatMap(([name, value]): [string, unknown][] => {
      if (isPlain(value)) return Object.entries(flatten(value, `${prefix}${name}.`));
      return value === undefined ? [] : [[prefix + name, value]];
    }),
  );
}

/** Sets a value, making the objects and lists on the way to it. */
export function setAt(root: Plain, path: readonly Step[], value: unknown): Plain {
  let holder: Plain | Plain[] = root;
  path.forEach((step, i) => {
    if (typeof step !== "string") {
      const agents = holder as Plain[];
      holder = agents.find((agent) => agent?.id === step.id) ?? agents[agents.push({ ...step }) - 1];
      return;
    }
    const object = holder as Plain;
    if (i === path.length - 1) object[step] = value;
    else if (typeof path[i + 1] !== "string") object[step] ??= [];
    else if (!Object.hasOwn(object, step) || !isPlain(object[step])) object[step] = {};
    holder = object[step] as Plain;
  });
  return root;
}
