import { createAdvisor } from "../analysis/advice/advice";
import { whoRan } from "../transcript/model";
import { UsageError } from "../util/errors";
import { remembered } from "../util/remembered";
import { t } from "../util/translate";
import type { AdviceAnswer } from "./answers";
import { Background } from "./background";
import { Search } from "./conversation/search";
import { disagreementOf } from "./disagreement";
import type { Inspection } from "./inspection";
import { Superseded } from "./preview-job";
import type { AnswerTo, ParamsOf, QuestionName, ViewParams } from "./protocol";
import { adviceAnswer } from "./questions/advice";
import { BranchRequests } from "./questions/branch-requests";
import { assumed } from "./questions/conditions";
import { edit, snippet } from "./questions/config";
import type { QuestionContext } from "./questions/context";
import { conversation } from "./questions/conversation";
import { entry, images, record, texts, thinking } from "./questions/entry";
import { largest } from "./questions/largest";
import { contradictionAnswer, overview } from "./questions/overview";
import { requestDetail } from "./questions/request-detail";
import { compaction, compactions, composition, requests } from "./questions/tables";
import { timeline } from "./questions/timeline";
import { requestsCsv } from "./report/csv";
import { markdownReport } from "./report/markdown";
import { parseInputs, toInputs } from "./setting-inputs";
import { todayOf } from "./today";
import type { AnalysedView, View } from "./view";
import { findingsOf } from "./view";

type Handlers = {
  [Name in QuestionName]: (
    context: QuestionContext,
    params: ParamsOf<Name>,
  ) => AnswerTo<Name> | Promise<AnswerTo<Name>>;
};

/** These answers leave the editor or are acted on, so they never rest on a past that is still being worked out. */
const AFTER_SEARCH: QuestionName[] = ["markdown", "csv", "advice", "roundsDiffer", "snippet", "edit"];

const rankedFindings = remembered((view: View) =>
  findingsOf(view).map(({ fix, ...finding }) => ({ ...finding, preview: fix && toInputs(fix) })),
);

/** What all pages on one session have in common. */
class Shared {
  readonly background = new Background();
  advice: { asRan: AnalysedView; result: Promise<AdviceAnswer> } | null = null;
  newestCorrections = "";
}

const sharedBy = remembered((_: Inspection) => new Shared());

/** Answers one page's questions about an inspection. Each page has its own preview, branch and search. */
export class QuestionHandler {
  private search: { running: Search; reloads: number } | null = null;
  private branchRequests: { asRan: AnalysedView; branch: number | null; branchRequests: BranchRequests } | null = null;
  private newestPreview = "";
  private readonly shared: Shared;

  private readonly handlers: Handlers = {
    overview,
    assumed,
    timeline,
    requestDetail,
    entry,
    requests,
    composition,
    compactions,
    compaction,
    texts,
    record,
    snippet,
    edit,
    thinking,
    images,
    largest,
    conversation: (context, params) => conversation(context, params, this.searchFor(params.query)),
    findings: ({ view }) => rankedFindings(view),
    advice: ({ view }) => this.adviceOn(view),
    roundsDiffer: async ({ inspection, view }) => {
      const found = await disagreementOf(inspection, view.assume);
      return found && contradictionAnswer(found);
    },
    markdown: ({ view, inspection }) => markdownReport(inspection, view),
    csv: ({ view }) => requestsCsv(view),
  };

  constructor(private readonly inspection: Inspection) {
    this.shared = sharedBy(inspection);
  }

  async answer<Name extends QuestionName>(
    name: Name,
    viewParams: ViewParams,
    params: ParamsOf<Name>,
  ): Promise<AnswerTo<Name>> {
    const { inspection } = this;
    if (name !== "advice") this.shared.background.noteQuestion();
    const { assume, set, problems } = parseInputs(inspection, viewParams);
    const preview = JSON.stringify([assume, set]);
    if (Object.keys(set).length > 0) this.newestPreview = preview;
    const corrections = (this.shared.newestCorrections = JSON.stringify(assume));
    const view = await inspection.view({ assume, set }, () => this.newestPreview === preview, this);
    if (AFTER_SEARCH.includes(name) && (view.past !== inspection.pastFor(assume) || inspection.pasts.isSearching)) {
      await inspection.pasts.settle();
      // Only one past is kept, so two questions with different corrections would take turns for ever.
      if (this.shared.newestCorrections !== corrections) throw new Superseded();
      return this.answer(name, viewParams, params);
    }
    if (this.branchRequests?.asRan !== view.asRan || this.branchRequests.branch !== viewParams.branch) {
      this.branchRequests = {
        asRan: view.asRan,
        branch: viewParams.branch,
        branchRequests: new BranchRequests(inspection.transcript, viewParams.branch),
      };
    }
    return this.handlers[name](
      { inspection, view, problems, branchRequests: this.branchRequests.branchRequests },
      params,
    );
  }

  /** Gives up this page's work. Other pages go on. */
  leave(): void {
    this.search?.running.stop();
    this.newestPreview = "";
    this.inspection.dropPreview(this);
  }

  close(): void {
    this.leave();
    this.shared.advice = null;
    this.inspection.close();
  }

  /** A search goes on through entries that are appended, and starts again when earlier ones may have changed. */
  private searchFor(query: string): Search | null {
    const { transcript, reloads } = this.inspection;
    if (this.search?.running.query !== query || this.search.reloads !== reloads) {
      this.search?.running.stop();
      this.search = query ? { running: new Search(transcript, query), reloads } : null;
    }
    return this.search?.running ?? null;
  }

  private adviceOn(view: View): Promise<AdviceAnswer> {
    if (this.shared.advice?.asRan !== view.asRan)
      this.shared.advice = { asRan: view.asRan, result: this.weighSettings(view) };
    return this.shared.advice.result;
  }

  private async weighSettings(view: View): Promise<AdviceAnswer> {
    const { asRan } = view;
    const { transcript } = this.inspection;
    const advisor = createAdvisor(true);
    const trials = advisor.add(
      asRan.analysis,
      todayOf({ ...this.inspection.evidence, assume: view.assume, fits: view.past.fits }),
    );
    await this.shared.background.run(trials, () => {
      const isStale = this.shared.advice?.asRan !== asRan || this.inspection.transcript !== transcript;
      if (isStale) throw new UsageError(t("The session changed while settings were being weighed."));
    });
    return adviceAnswer(advisor.advice(), whoRan(transcript.info));
  }
}
