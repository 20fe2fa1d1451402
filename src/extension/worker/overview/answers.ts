import { overviewCsv } from "../../../catalog/report/data";
import { overviewMarkdown } from "../../../catalog/report/markdown";
import { show } from "../../../catalog/report/shown";
import type { FolderSummaries } from "../../../catalog/types";
import { hidingVariables } from "../../../config/file/variables";
import { overviewOf, sessionsBehind } from "../../../overview/overview";
import { InputError } from "../../../util/errors";
import { mapStrings, type Rewrite } from "../../../util/strings";
import { t } from "../../../util/translate";
import type { ChartGrouping, Question, Selection, Target } from "../../overview/protocol";
import type { LocatedSession } from "../messages";
import { advisedOn, type Advised } from "./advice";
import { resolve, type Resolved } from "./period";
import { reportOf } from "./report";
import { KeyedSessions, sessionsWithMisses } from "./sessions";

/** The page sends these back or acts on them, and does not show them. */
const UNSHOWN_KEYS = ["session", "figure", "key", "by", "unit", "period"];

/** Answers the page from one reading of its folders. */
export class OverviewAnswers {
  private readonly sessions: KeyedSessions;
  private readonly hiders: Rewrite[];

  constructor(private readonly summaries: FolderSummaries) {
    this.sessions = new KeyedSessions(summaries.members);
    this.hiders = [...new Set(summaries.members.map(({ config }) => config))].map(hidingVariables);
  }

  get files(): string[] {
    return [...new Set(this.summaries.members.map(({ session }) => session.file))];
  }

  async answer(question: Question): Promise<unknown> {
    return this.hidingVariables(await this.valueOf(question));
  }

  async locate(target: Target, selection: Selection, option: string | null): Promise<LocatedSession> {
    const { session, isInner } = this.sessions.find(target.session);
    const [name] = await this.sessions.namesOf([target.session]);
    const set = option === null ? {} : this.advised(selection)?.previews.get(option);
    if (!set) throw outdated();
    return {
      file: session.file,
      session: isInner || session.isInStore ? session.id : undefined,
      ...this.hidingVariables({ name, destination: { request: target.request, set } }),
    };
  }

  snippetOf(selection: Selection, option: string): string {
    const { options = [], offers = [] } = this.advised(selection)?.advice ?? {};
    const snippet = [...options, ...offers].find(({ id }) => id === option)?.snippet;
    if (!snippet) throw outdated();
    return this.hidingVariables(snippet);
  }

  async export(selection: Selection, by: ChartGrouping, format: "markdown" | "csv"): Promise<string> {
    const { summaries } = this;
    const { query } = this.resolve(selection);
    const chosen = summaries.members.filter(
      ({ session }) => query.agent === undefined || session.agent === query.agent,
    );
    if (!overviewOf(summaries, query).isAnalysed)
      throw new InputError(t("The overview can be exported once all sessions are weighed."));
    const read = { summaries, chosen };
    return format === "csv" ? overviewCsv(show(read, { ...query, by })) : overviewMarkdown(show(read, query));
  }

  private valueOf({ name, params }: Question): unknown {
    const { summaries, sessions } = this;
    switch (name) {
      case "report":
        return reportOf(summaries, sessions, this.resolve(params));
      case "advice":
        return this.advised(params)?.advice ?? null;
      case "sessions": {
        const { group, within } = params.figure;
        const query = { ...this.resolve(params).query, ...within };
        const rows =
          group?.by === "misses" ? sessionsWithMisses(summaries, query) : sessionsBehind(summaries, query, { group });
        return { rows: rows.slice(0, params.count).map((row) => sessions.rowOf(row)), total: rows.length };
      }
      case "names":
        return sessions.namesOf(params.sessions);
    }
  }

  private resolve(selection: Selection): Resolved {
    return resolve(selection, this.summaries.members, Date.now());
  }

  private advised(selection: Selection): Advised | null {
    return advisedOn(this.summaries, this.sessions, this.resolve(selection).query);
  }

  private hidingVariables<Data>(data: Data): Data {
    return this.hiders.reduce((hidden, hide) => mapStrings(hidden, hide, UNSHOWN_KEYS), data);
  }
}

const outdated = (): Error => new InputError(t("That advice no longer holds. Refresh the overview."));
