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
  path.forEach((segment, i) => {
    if (typeof segment !== "string") {
      const agents = holder as JsonObject[];
      holder = agents.find((agent) => agent?.id === segment.id) ?? agents[agents.push({ ...segment }) - 1];
      return;
    }
    const object = holder as JsonObject;
    if (i === path.length - 1) object[segment] = value;
    else if (typeof path[i + 1] !== "string") object[segment] ??= [];
    else if (!Object.hasOwn(object, segment) || !isObject(object[segment])) object[segment] = {};
    holder = object[segment] as JsonObject;
  });
  return root;
}
