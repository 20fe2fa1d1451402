import { adviseSession } from "../catalog/session-advice";
import { refuseAny } from "../config/key-errors";
import type { Overrides } from "../config/types";
import type { Replay, Route } from "../engine";
import { Inspection } from "../inspection/inspection";
import { reportHead, summaryOf } from "../inspection/report/report";
import { numberedRequest, requestContext, requestReport } from "../inspection/report/request";
import type { Report, RequestContext, SessionAdvice } from "../inspection/report/shape";
import { UsageError } from "../util/errors";
import { maskData } from "../util/strings";
import { t } from "../util/translate";
import { checkForm, checkOptions, OBJECT, TEXT } from "./check-options";

/** Each is the command line's option of the same name. */
export interface SessionOptions {
  session?: string;
  config?: string;
  release?: string;
  route?: Route;
  window?: number;
  assume?: Overrides;
}

export interface PreviewOptions {
  /** Settings to preview, by the keys of `--set`. Without any, the session is shown as it ran. */
  set?: Overrides;
}

export interface Session {
  /** How many requests it holds. */
  readonly requests: number;
  report(options?: PreviewOptions): Promise<Report>;
  /** What was sent with a request, counted from 1. Unlike the other answers it is exact, credentials included. */
  context(request: number, options?: PreviewOptions): RequestContext;
  advise(): Promise<SessionAdvice>;
  /** Releases the file. */
  close(): void;
}

const OPTIONS = { session: TEXT, config: TEXT, release: null, route: null, window: null, assume: OBJECT };

function setIn(options: PreviewOptions): Overrides {
  checkOptions(options, { set: OBJECT });
  return { ...options.set };
}

/** Opens a transcript, an archive or a session in OpenClaw's database, read-only. */
export async function openSession(file: string, options: SessionOptions = {}): Promise<Session> {
  checkForm("file", file, TEXT);
  checkOptions(options, OPTIONS);
  const { session, config, release, route, window } = options;
  const named = Object.entries({ release, route, window }).filter(([, value]) => value !== undefined);
  const assume = { ...options.assume, ...Object.fromEntries(named) } as Overrides;
  let open: Inspection | null = await Inspection.open(file, { session, config });
  let latest: { key: string; replay: Replay } | null = null;

  function inspection(): Inspection {
    if (open) return open;
    throw new UsageError(t("The session is closed."));
  }

  function close(): void {
    open?.close();
    open = latest = null;
  }

  try {
    refuseAny(open.pasts.premisesFor(assume).problems);
  } catch (error) {
    close();
    throw error;
  }
  return {
    requests: open.transcript.requests.length,
    async report(preview = {}) {
      const view = await inspection().view({ assume, set: setIn(preview) });
      const { analysis } = view.shown;
      const requests = analysis.replay.transcript.requests.map((request) => maskData(requestReport(analysis, request)));
      // Results are the caller's to change, so they share nothing with what is kept for the next call.
      return { ...structuredClone(maskData(reportHead(await summaryOf(inspection(), view)))), requests };
    },
    context(request, preview = {}) {
      const set = setIn(preview);
      const key = JSON.stringify(set);
      if (latest?.key !== key) latest = { key, replay: inspection().replay({ assume, set }) };
      return structuredClone(requestContext(latest.replay, numberedRequest(inspection().transcript, request)));
    },
    advise: async () => maskData(await adviseSession(inspection(), assume)),
    close,
  };
}
