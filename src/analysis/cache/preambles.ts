// Whether the system prompt or the tools differ between two requests, and what shows it.
import type { Request, Transcript } from "../../transcript/model";
import { PART_KINDS, type Part, type PartKind, type PartList, type Preamble } from "../../transcript/preamble";
import type { RequestRecords } from "../../transcript/request-records";
import { remembered } from "../../util/remembered";

export interface PartChange {
  kind: PartKind;
  name: string;
  how: "added" | "removed" | "changed";
}

export interface PreambleChange {
  cause: "tools" | "system-prompt";
  measure: Preamble["measure"];
  /** Only the end of the system prompt changed, which describes the run. */
  isSuffix: boolean;
  /** The number of tools, or the system prompt's characters, where they are known and differ. */
  sizes: { from: number; to: number } | null;
  parts: PartChange[];
}

type Pair = readonly [Preamble, Preamble];

/** By entry index, since each branch has its own pin. A pin keeps from the one before whatever it leaves out. */
const pinsOf = remembered(({ entries, pins }: Transcript): (Preamble | undefined)[] => {
  const own = new Map(pins.map(({ entry, preamble }) => [entry, preamble]));
  const inForce: (Preamble | undefined)[] = [];
  for (const entry of pins.length > 0 ? entries : []) {
    const earlier = inForce[entry.parent];
    let pin = own.get(entry);
    // A new pin is a new system prompt, even if its hash was not stored.
    if (pin && !pin.systemHash && entry.event) pin = { ...pin, systemHash: `entry ${entry.index}` };
    if (pin && earlier) {
      const { systemHash, systemChars, files } = pin.systemHash ? pin : earlier;
      const { toolsHash, toolCount, tools } = pin.toolsHash ? pin : earlier;
      pin = { ...pin, systemHash, systemChars, files, toolsHash, toolCount, tools };
    }
    inForce.push(pin ?? earlier);
  }
  return inForce;
});

/** The most exact first. A pin leads, since a pinned prompt is sent unchanged whatever the run built. */
export function preamblesOf(transcript: Transcript, records: RequestRecords, request: Request): readonly Preamble[] {
  const pin = pinsOf(transcript)[request.entry.index];
  const recorded = records.recordOf(request)?.preambles ?? [];
  return pin ? [pin, ...recorded] : recorded;
}

/** Null if either is unknown. */
const differs = <Value>(a: Value | null, b: Value | null): boolean | null =>
  a === null || b === null ? null : a !== b;

/** Equal sizes prove nothing, so each test gives null unless it has hashes or finds a difference. */
const toolsDiffer = ([a, b]: Pair): boolean | null =>
  differs(a.toolsHash, b.toolsHash) ??
  (differs(a.toolCount, b.toolCount) || changesIn("tools", a.tools, b.tools).length > 0 || null);
const systemDiffers = ([a, b]: Pair): boolean | null =>
  differs(a.systemHash, b.systemHash) ?? (differs(a.systemChars, b.systemChars) || null);
const suffixDiffers = ([a, b]: Pair): boolean | null => differs(a.suffixHash, b.suffixHash);

/** The first difference in the order in which a provider caches. "same" needs hashes of the system prompt. */
export function comparePreambles(
  earlier: readonly Preamble[],
  later: readonly Preamble[],
): PreambleChange | "same" | "unknown" {
  const pairs = earlier.flatMap((a) => later.filter((b) => b.measure === a.measure).map((b): Pair => [a, b]));
  const changeBy = (test: (pair: Pair) => boolean | null): Preamble["measure"] | null => {
    const judge = pairs.find((pair) => test(pair) !== null);
    return judge && test(judge) ? judge[0].measure : null;
  };
  const sizesOf = (key: "toolCount" | "systemChars"): PreambleChange["sizes"] => {
    const pair = pairs.find(([a, b]) => differs(a[key], b[key]) !== null);
    return pair && pair[0][key] !== pair[1][key] ? { from: pair[0][key]!, to: pair[1][key]! } : null;
  };
  const partsOf = (kind: PartKind): PartChange[] =>
    pairs.map(([a, b]) => changesIn(kind, a[kind], b[kind])).find((changes) => changes.length > 0) ?? [];

  const [tools, system, suffix] = [toolsDiffer, systemDiffers, suffixDiffers].map(changeBy);
  const measure = tools ?? system ?? suffix;
  if (!measure) return pairs.some((pair) => systemDiffers(pair) === false) ? "same" : "unknown";
  const isSuffix = !tools && !system;
  const [cause, size] = tools ? (["tools", "toolCount"] as const) : (["system-prompt", "systemChars"] as const);
  return { cause, measure, isSuffix, sizes: sizesOf(size), parts: isSuffix ? [] : PART_KINDS.flatMap(partsOf) };
}

/** Two files in different folders can have one name, so each name stands for all its parts. */
function byName({ parts }: PartList): Map<string, string> {
  const signature = ({ chars, hash }: Part): string => `${chars} ${hash};`;
  const signatures = new Map<string, string>();
  for (const part of parts) signatures.set(part.name, (signatures.get(part.name) ?? "") + signature(part));
  return signatures;
}

function changesIn(kind: PartKind, earlier: PartList, later: PartList): PartChange[] {
  if (earlier === later) return [];
  const [before, after] = [byName(earlier), byName(later)];
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((name): PartChange[] => {
    if (!before.has(name)) return earlier.isWhole ? [{ kind, name, how: "added" }] : [];
    if (!after.has(name)) return later.isWhole ? [{ kind, name, how: "removed" }] : [];
    return before.get(name) === after.get(name) ? [] : [{ kind, name, how: "changed" }];
  });
}
