import { NEWEST_RELEASE, newestReleaseAt, RELEASES, type Release } from "../../engine";
import type { ReleaseEvidence, ReleaseSign, Request, Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";
import { evidenceOf } from "./evidence";
import { firstEntryOf, markersIn, type RequestRange } from "./markers";
import { gainsField, replyFieldsOf, type ReplyFields } from "./reply-fields";

export type Releases = readonly Release[];

/** A part of a session between two upgrades that its entries show. Each list lies within the one before, oldest first. */
export interface Era extends RequestRange {
  signs: readonly ReleaseEvidence[];
  /** The releases allowed by what its entries hold and lack. */
  possible: Releases;
  /** Those that had been published by its end, and that store a run's id if and only if its replies have one. */
  likely: Releases;
  /** Those that are thought to write its replies' other fields. Only some releases were seen doing so. */
  usual: Releases;
}

/** A release that leaves one of these does so in its first run that calls a tool. */
const OPENING_SIGNS: ReleaseSign["sign"][] = ["frozen-list", "system-prompt-pin"];

export const erasOf = remembered((transcript: Transcript): Era[] => {
  const { requests, info } = transcript;
  if (!info.writtenByOpenClaw) {
    return [{ from: 0, until: requests.length, signs: [], possible: RELEASES, likely: RELEASES, usual: RELEASES }];
  }
  const replies = requests.filter(({ usage }) => usage);
  const upgrades = [...upgradesInReplies(replies, transcript), ...upgradesInMarkers(transcript)];
  const starts = [...new Set([0, ...upgrades.map((request) => startOfTurn(requests, request))])].sort((a, b) => a - b);
  return starts.map((from, place) => {
    const until = starts[place + 1] ?? requests.length;
    const reply = replies[firstIndex(replies.length, (i) => replies[i].index >= until) - 1] as Request | undefined;
    return eraOf(transcript, { from, until }, reply ? replyFieldsOf(reply, transcript) : new Map());
  });
});

const startOfTurn = (requests: readonly Request[], request: number): number =>
  firstIndex(request, (i) => requests[i].turn >= requests[request].turn);

/** Releases only add fields, so halving finds each upgrade. */
function upgradesInReplies(replies: readonly Request[], transcript: Transcript): number[] {
  const found: number[] = [];
  const fieldsAt = (place: number): ReplyFields => replyFieldsOf(replies[place], transcript);
  for (let place = 0; place < replies.length - 1;) {
    const [start, before] = [place, fieldsAt(place)];
    if (!gainsField(before, fieldsAt(replies.length - 1))) break;
    place += 1 + firstIndex(replies.length - start - 2, (i) => gainsField(before, fieldsAt(start + 1 + i)));
    found.push(replies[place].index);
  }
  return found;
}

function upgradesInMarkers(transcript: Transcript): number[] {
  const { evidence, requests } = transcript;
  return evidence.flatMap(({ sign, at }) => {
    if (!at || !OPENING_SIGNS.includes(sign)) return [];
    const request = firstIndex(requests.length, (i) => requests[i].entry.index > at.first);
    if (request === requests.length) return [];
    const before = markersIn(transcript, { from: 0, until: startOfTurn(requests, request) });
    return before.sentResults ? request : [];
  });
}

/** Signs can disagree, so a test that would leave nothing is passed over. */
function narrow(releases: Releases, test: (release: Release) => boolean): Releases {
  const left = releases.filter(test);
  return left.length > 0 ? left : releases;
}

function eraOf(transcript: Transcript, range: RequestRange, fields: ReplyFields): Era {
  const isLast = range.until === transcript.requests.length;
  const isWholeSession = isLast && range.from === 0;
  const [first, end] = [
    firstEntryOf(transcript, range.from),
    isLast ? Infinity : firstEntryOf(transcript, range.until),
  ];
  const signs = transcript.evidence.filter(({ at }) => !at || (at.first < end && at.last >= first));
  const markers = isWholeSession ? evidenceOf(transcript) : markersIn(transcript, range);

  // Signs of newer releases come first, so that they win where the signs disagree.
  const certain = (["response-id", "run-id"] as const).filter((sign) => fields.get(sign));
  const names = [...new Set([...signs.map(({ sign }) => sign), ...certain])];
  names.sort((a, b) => Number(NEWEST_RELEASE.leaves(b)) - Number(NEWEST_RELEASE.leaves(a)));
  let possible = names.reduce((left, sign) => narrow(left, (release) => release.leaves(sign)), RELEASES);
  if (isWholeSession && evidenceOf(transcript).provesCleanup)
    possible = narrow(possible, ({ rules }) => rules.cleanupAt !== "never");
  for (const each of signs) {
    if (each.sign === "schema") possible = narrow(possible, ({ leastSchema }) => leastSchema <= each.version);
  }
  // What is not understood may be the snapshots of a newer release, so their absence then proves nothing.
  const isUnderstood = transcript.unknowns.length === 0;
  if (isUnderstood && markers.sentResults && !names.includes("frozen-list") && !names.includes("delta-marker"))
    possible = narrow(possible, ({ rules }) => rules.snapshotsAt !== "request");
  if (isUnderstood && markers.clocked && !markers.snapshots)
    possible = narrow(possible, ({ rules }) => rules.snapshotsAt !== "run-end");

  const writes = (releases: Releases, sign: ReleaseSign["sign"]): Releases =>
    isUnderstood && fields.has(sign) ? narrow(releases, ({ leaves }) => leaves(sign) === fields.get(sign)) : releases;
  const newest = markers.endedAt > 0 ? newestReleaseAt(markers.endedAt) : NEWEST_RELEASE;
  const timely = narrow(possible, ({ row }) => row <= newest.row);
  const likely = writes(timely, "run-id");
  return { ...range, signs, possible, likely, usual: [...fields.keys()].reduce(writes, likely) };
}

/** A release that is not in the table counts as the row that stands in for it. */
export const includes = (releases: Releases, release: Release): boolean =>
  releases.some(({ row }) => row === release.row);
