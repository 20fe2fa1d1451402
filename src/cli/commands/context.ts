import type { Replay } from "../../engine";
import { allNotices, contradictionsOf, doubtsOf, noticesOf } from "../../inspection/report/report";
import { numberedRequest, requestContext } from "../../inspection/report/request";
import { guessesAt } from "../../past/guesses";
import type { Request, Transcript } from "../../transcript/model";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Call } from "../arguments";
import { inputsOf, withSession } from "../inputs";
import { exactJson, jsonWithList, warn, write } from "../output";

export async function run(call: Call): Promise<void> {
  const { search, json, verbose = false, request: asked = search === undefined ? "" : "last" } = call.flags;
  if (search?.trim() === "") throw new UsageError(t("--search needs a text to look for."), "search");
  if (search && asked === "all")
    throw new UsageError(t('--search looks at one request: a number from 1, or "last".'), "request");
  if (!/^(all|last|0*[1-9]\d*)$/.test(asked)) {
    throw new UsageError(t('Choose a request with --request: a number from 1, "last" or "all".'), "request");
  }
  const inputs = inputsOf(call);
  await withSession(call, async (inspection) => {
    const requests = chosenRequests(inspection.transcript, asked);
    const replay = inspection.replay(inputs);
    const contradictions = await contradictionsOf(inspection, inputs);
    const past = inspection.pastFor(inputs.assume);
    const shown = inspection.resolve(inputs).preview ?? past.resolution;
    const notices = [...noticesOf(inspection), ...doubtsOf(past)];
    allNotices({ notices, contradictions }).forEach(warn);
    if (search) return (await import("./search")).printHits(inspection, inputs, requests[0], { search, json });
    const partsOf = json ? contextJson : (await import("../context-text")).contextText;
    for (const request of requests)
      await write(partsOf(replay, request, inspection.config, guessesAt(past, shown, request.index), verbose));
  });
}

function chosenRequests(transcript: Transcript, asked: string): readonly Request[] {
  if (asked === "all") return transcript.requests;
  return [numberedRequest(transcript, asked === "last" ? transcript.requests.length : Number(asked))];
}

function contextJson(replay: Replay, request: Request): Iterable<string> {
  const { messages, ...head } = requestContext(replay, request);
  return jsonWithList(head, "messages", messages, exactJson);
}
