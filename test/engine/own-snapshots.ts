import { isByRound } from "../../src/engine";

/** The results that a round had changed by each request, as they were sent. */
export const prunedIn = (result) =>
  result.transcript.requests.map((request) => {
    const history = result.historyAt(request);
    return Array.from({ length: history.length }, (_, i) => ({
      ...history.at(i),
      content: history.contentAt(i),
    })).filter(({ entry, cause }) => entry && isByRound(cause));
  });

/** Puts a snapshot of the replay's own marks before each reply, where OpenClaw writes it. */
export function withSnapshots(lines, result) {
  const pruned = prunedIn(result);
  const { placeholder } = result.latest.settings.hardClear;
  const itemOf = ({ entry: { facts }, state }) => ({
    key: `tool:${facts.toolCallId}:${facts.timestamp}`,
    ...(state === "hard-cleared" ? { mode: "hard", placeholder } : { mode: "soft" }),
  });
  return lines.flatMap((line) => {
    const request = result.transcript.requests.find(({ entry }) => entry.id === line.id);
    if (!request) return line;
    const data = { prunedToolResults: pruned[request.index].map(itemOf) };
    const marker = { ...line, type: "custom", customType: "openclaw.cache-ttl", id: `m${line.id}`, message: undefined };
    return [
      { ...marker, data },
      { ...line, parentId: marker.id },
    ];
  });
}
