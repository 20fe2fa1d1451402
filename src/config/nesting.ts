import { isObject, type JsonObject } from "../util/json";
import type { PathSegment } from "./types";

/** { a: { b: 1 } } → { "a.b": 1 }, leaving out what is undefined. */
export function flatten(nested: object, prefix = ""): JsonObject {
  return Object.fromEntries(
    Object.entries(nested).flatMap(([name, value]): [string, unknown][] => {
      if (isObject(value)) return Object.entries(flatten(value, `${prefix}${name}.`));
      return value === undefined ? [] : [[prefix + name, value]];
    }),
  );
}

/** Sets a value, making the objects and lists on the way to it. */
export function setAt(root: JsonObject, path: readonly PathSegment[], value: unknown): JsonObject {
  let holder: JsonObject | JsonObject[] = root;
  path.forEach((step, i) => {
    if (typeof step !== "string") {
      const agents = holder as JsonObject[];
      holder = agents.find((agent) => agent?.id === step.id) ?? agents[agents.push({ ...step }) - 1];
      return;
    }
    const object = holder as JsonObject;
    if (i === path.length - 1) object[step] = value;
    else if (typeof path[i + 1] !== "string") object[step] ??= [];
    else if (!Object.hasOwn(object, step) || !isObject(object[step])) object[step] = {};
    holder = object[step] as JsonObject;
  });
  return root;
}
