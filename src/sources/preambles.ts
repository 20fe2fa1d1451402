// Reduces a system prompt, tool definitions, or OpenClaw's report on them to names, sizes and hashes.
import { createHash } from "node:crypto";
import { NO_PARTS, preambleOf, type Part, type PartList, type Preamble } from "../transcript/preamble";
import { amountOf, objectOf, stringOf, type JsonObject } from "../util/json";

// Only text of these forms is kept, so that neither a stub nor a path passes for a value.
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.: -]{0,79}$/u;
const HASH = /^[0-9a-f]{8,64}$/;

/** Each workspace file follows a heading that is its path. OpenClaw loads files of these names only. */
const FILE_HEADING =
  /^## ((?:(?:[/~]|[A-Za-z]:\\)(?:[^\n]{0,500}[/\\])?)?(?:AGENTS|SOUL|IDENTITY|USER|TOOLS|BOOTSTRAP|MEMORY|memory|HEARTBEAT)\.md)$/gm;
const FILES_START = /^# Project Context$/m;
/** These end the last file. */
const AFTER_FILES =
  /^(<!-- (OPENCLAW_CACHE_BOUNDARY|\/?openclaw:)|## (Silent Replies|Heartbeats|Runtime)$|# Dynamic )/m;

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");

export const hashIn = (value: unknown): string | null => (typeof value === "string" && HASH.test(value) ? value : null);

const lastPart = (path: unknown): string => stringOf(path).split(/[/\\]/).at(-1)!;

function listOf<Item>(items: Item[] | unknown, partOf: (item: Item) => Part): PartList {
  if (!Array.isArray(items)) return NO_PARTS;
  const parts = items.map(partOf).filter(({ name }) => NAME.test(name));
  return { parts, isWhole: parts.length === items.length };
}

export const namedParts = (names: unknown): PartList =>
  listOf(names, (name) => ({ name: stringOf(name), chars: null, hash: null }));

/** A file's own text can have headings that look like paths. OpenClaw's lie within one workspace, and come once each. */
function fileHeadingsIn(prompt: string): RegExpExecArray[] {
  const folderOf = (path: string): string => path.slice(0, -lastPart(path).length);
  const start = prompt.search(FILES_START);
  const found = [...prompt.matchAll(FILE_HEADING)].filter(({ index }) => index > start);
  // The first file is a real one, but may lie in a subfolder.
  const workspace = found
    .map(([, path]) => folderOf(path))
    .reduce((outer, folder) => (folder && outer.startsWith(folder) ? folder : outer), folderOf(found[0]?.[1] ?? ""));
  const seen = new Set<string>();
  return found.filter(
    ([, path]) => (workspace ? path.startsWith(workspace) : !folderOf(path)) && seen.size < seen.add(path).size,
  );
}

/** The workspace files in a system prompt. */
export function filesIn(prompt: string): PartList {
  const headings = fileHeadingsIn(prompt);
  if (headings.length === 0) return NO_PARTS;
  const files = headings.map(({ 0: heading, 1: path, index }, place): Part => {
    const next = headings.at(place + 1);
    const rest = prompt.slice(index + heading.length, next?.index);
    // Other sections come only after the last file, and before HEARTBEAT.md, which is kept out of the cached part.
    const text = (next && !next[1].endsWith("HEARTBEAT.md") ? rest : rest.split(AFTER_FILES, 1)[0]).trim();
    // A piece of a string can keep the whole of it in memory, so the name is copied.
    return { name: Buffer.from(lastPart(path)).toString(), chars: text.length, hash: digestOf(text) };
  });
  return listOf<Part>(files, (file) => file);
}

/** From a system prompt and tool definitions that are stored whole. Either can be missing. */
export function pinnedPreamble({ prefix, hash, tools }: JsonObject): Preamble {
  const hasText = typeof prefix === "string";
  return preambleOf("pin", {
    systemHash: hasText ? digestOf(prefix) : hashIn(hash),
    ...(hasText && { systemChars: prefix.length, files: filesIn(prefix) }),
    ...(Array.isArray(tools) && { toolsHash: digestOf(JSON.stringify(tools)), toolCount: tools.length }),
    tools: listOf(tools, (tool) => {
      const definition = JSON.stringify(tool);
      return { name: stringOf(objectOf(tool).name), chars: definition.length, hash: digestOf(definition) };
    }),
  });
}

/** From a `systemPromptReport`, any part of which can be a stub. Null without the system prompt's size. */
export function reportedPreamble(report: unknown): Preamble | null {
  const { systemPrompt, injectedWorkspaceFiles: files, skills, tools } = objectOf(report);
  const systemChars = amountOf(objectOf(systemPrompt).chars);
  if (systemChars === null) return null;
  return preambleOf("report", {
    systemChars,
    systemHash: hashIn(objectOf(systemPrompt).hash),
    files: listOf(Array.isArray(files) && files.filter((file) => objectOf(file).missing !== true), reportedFile),
    skills: listOf(objectOf(skills).entries, (skill) => {
      const { name, blockChars } = objectOf(skill);
      return { name: stringOf(name), chars: amountOf(blockChars), hash: null };
    }),
    tools: listOf(objectOf(tools).entries, reportedTool),
  });
}

function reportedFile(file: unknown): Part {
  const { name, injectedChars, rawChars, truncated } = objectOf(file);
  const [chars, uncutChars] = [amountOf(injectedChars), amountOf(rawChars)];
  const isCut = truncated === true && chars !== null && uncutChars !== null && uncutChars > chars;
  return { name: lastPart(name), chars, hash: null, ...(isCut && { uncutChars }) };
}

function reportedTool(tool: unknown): Part {
  const { name, summaryChars, schemaChars, summaryHash, schemaHash } = objectOf(tool);
  const [summary, schema] = [hashIn(summaryHash), hashIn(schemaHash)];
  const chars = (amountOf(summaryChars) ?? 0) + (amountOf(schemaChars) ?? 0);
  return { name: stringOf(name), chars: chars || null, hash: summary && schema && summary + schema };
}
