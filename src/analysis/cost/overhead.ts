// What the overhead of a request is made of, as far as OpenClaw recorded it.
import { PART_KINDS, type PartKind, type Preamble } from "../../transcript/preamble";
import { preamblesOf } from "../cache/preambles";
import type { Analysis } from "../model";

export interface OverheadPart {
  /** "instructions" is what the system prompt holds besides the listed files and skills, and has no name. */
  kind: "file" | "skill" | "tool" | "instructions";
  name: string;
  /** Recorded. */
  chars: number;
  /** Estimated. */
  tokens: number;
  /** The size of the whole file, if it was cut. */
  uncutChars: number | null;
}

export interface Overhead {
  /** "latest-run" where the request's own run recorded too little, so that the session's latest stands in. */
  of: "request" | "latest-run";
  /** Largest first. */
  parts: OverheadPart[];
}

const KIND_OF: Record<PartKind, OverheadPart["kind"]> = { files: "file", skills: "skill", tools: "tool" };

const sizedParts = (preamble: Preamble): number =>
  PART_KINDS.reduce((sum, kind) => sum + preamble[kind].parts.filter(({ chars }) => chars).length, 0);

const showsCut = ({ files }: Preamble): boolean => files.parts.some(({ uncutChars }) => uncutChars);

/** Null where nothing records the parts. */
export function overheadAt({ replay: { transcript }, columns }: Analysis, request: number): Overhead | null {
  const latest = transcript.info.preamble;
  const own = preamblesOf(transcript, columns.records, transcript.requests[request]);
  const isLatest =
    request === transcript.requests.length - 1 ||
    own.some(({ systemHash }) => systemHash !== null && systemHash === latest?.systemHash);
  const isUsable = ({ files, tools, systemChars }: Preamble): boolean =>
    systemChars !== null && (!latest || files.isWhole || tools.isWhole);
  const [fullest] = [...own.filter(isUsable), ...(latest && isLatest ? [latest] : [])]
    .filter((preamble) => sizedParts(preamble) > 0)
    .sort((a, b) => Number(showsCut(b)) - Number(showsCut(a)) || sizedParts(b) - sizedParts(a));
  const preamble = fullest ?? latest;
  if (!preamble || sizedParts(preamble) === 0) return null;

  const listed = PART_KINDS.flatMap((kind) =>
    preamble[kind].parts.map(({ name, chars, uncutChars = null }) => ({
      kind: KIND_OF[kind],
      name,
      chars: chars ?? 0,
      uncutChars,
    })),
  );
  const rest = listed.reduce((left, { kind, chars }) => left - (kind === "tool" ? 0 : chars), preamble.systemChars!);
  const all = [...listed, { kind: "instructions" as const, name: "", chars: Math.max(0, rest), uncutChars: null }];
  // The parts must not add up to more than the overhead that the request's usage leaves room for.
  const allChars = all.reduce((sum, { chars }) => sum + chars, 0);
  const tokensPerChar = Math.min(1 / columns.charsPerToken[request], columns.overhead[request] / allChars || Infinity);
  const parts = all
    .filter(({ chars, uncutChars }) => chars > 0 || uncutChars !== null)
    .map((part) => ({ ...part, tokens: Math.round(part.chars * tokensPerChar) }))
    .sort((a, b) => b.chars - a.chars);
  return { of: fullest ? "request" : "latest-run", parts };
}
