import * as vscode from "vscode";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import type { WordedOption } from "../../wording/advice-options";
import type { Host } from "../host";
import { withoutLinks } from "../plain-text";
import { configPath } from "../settings";
import { nameOf } from "./items";
import type { AgentNode } from "./tree";

/** Config is global, so the advice weighs all of an agent's sessions. */
export async function advise(host: Host, agent: AgentNode): Promise<void> {
  const title = withoutLinks(t("Weighing the sessions of {0}", nameOf(agent)));
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const { advice, snippet, notices } = await vscode.window.withProgress(options, (progress, cancellation) => {
    let reported = 0;
    const worker = host.startWorker((news) => {
      if (news.type !== "progress") return;
      const message = t("{0} of {1}", formatCount(news.done), formatCount(news.total));
      progress.report({ message, increment: (100 * (news.done - reported)) / news.total });
      reported = news.done;
    });
    cancellation.onCancellationRequested(() => worker.end());
    const sessions = agent.sessions.filter(({ isInner }) => !isInner);
    return worker
      .call("advise", { sessions, config: configPath(), memories: host.memory.recallAll() })
      .finally(() => worker.end());
  });

  const paragraphs = [
    t("Advice for {0}", nameOf(agent)),
    advice.sentence,
    ...advice.drivers,
    ...listed(t("Options, best first (their savings do not add up)"), advice.options),
    ...listed(t("To keep what the agent needed later"), advice.offers),
    ...(notices.length > 0 ? [`## ${t("Notices")}`, ...notices] : []),
  ];
  // Markdown, because VS Code wraps its lines. It is shown as source and never rendered.
  await host.documents.show(`${t("Advice")}.md`, `# ${paragraphs.join("\n\n")}\n`);
  if (!snippet) return;
  host.inform(t("The advice for {0} is ready.", nameOf(agent)), {
    [t("Copy Config")]: () => host.copy(snippet, t("Copied. Merge it into your openclaw.json.")),
  });
}

function listed(heading: string, options: WordedOption[]): string[] {
  const paragraphs = options.flatMap(({ title, sentences, snippet }, place) => [
    `### ${place + 1}. ${title}`,
    ...sentences,
    ...(snippet ? [snippet.trim()] : []),
  ]);
  return options.length > 0 ? [`## ${heading}`, ...paragraphs] : [];
}
