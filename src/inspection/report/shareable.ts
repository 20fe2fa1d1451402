import { toolTotals } from "../../analysis/cost/composition";
import { replacing, type Rewrite } from "../../util/strings";
import type { View } from "../view";

/** A slash alone makes no path, since `owner/model` is a usual id, and neither does a web address. */
const PATH =
  /\\|(?:^|[\s/:=])(?:~|\.{1,2})?(?<!https?:\/?)\/|\/.*\.(?:gguf|ggml|bin|safetensors|onnx|pt|llamafile|mlx)$/i;

const lastPart = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? "…";

/** Shortens each name that is a path, such as a local model's, to its last part. A path can tell who the user is. */
export function hidingPaths({ asRan, shown }: View): Rewrite {
  const models = new Set(shown.analysis.replay.transcript.requests.map(({ model }) => model));
  const names = new Set([
    ...[...models].flatMap(({ provider, id }) => [provider, id]),
    ...toolTotals(asRan.analysis).map(({ tool }) => tool),
    ...[asRan, shown].flatMap(({ resolution }) => Object.values(resolution.values).flatMap(({ value }) => value)),
  ]);
  return hidingPathsIn([...names].filter((name) => typeof name === "string"));
}

export function hidingPathsIn(names: readonly string[]): Rewrite {
  const paths = names.filter((name) => PATH.test(name.slice(0, 1000)));
  return replacing(paths.map((path) => [path, lastPart(path)]));
}
