import { join } from "node:path";
import * as vscode from "vscode";
import type { SessionCosts } from "../../catalog/family";
import { failureOf } from "../failure";
import type { Host } from "../host";
import { configPath, extraFolders } from "../settings";
import { Ended, type WorkerClient } from "../worker-client";
import type { Choices, ListedFolder, SidebarSession } from "../worker/messages";
import { CostCache, keyOf } from "./cost-cache";
import { agentItem, dayItem, noticeItem, sessionItem } from "./items";
import { agentsOf, childrenOf, pricedFolders, type AgentNode, type Order, type TreeNode } from "./tree";

const REDRAW_MS = 1000;

interface SessionList {
  folders: ListedFolder[];
  notices: string[];
}

/** Lists sessions at once, and fills in their costs as a worker arrives at them. */
export class SessionsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly bills: CostCache;
  /** By `keyOf`, as of the last time that the tree was drawn. */
  private costs = new Map<string, SessionCosts>();
  private costsLoaded: Promise<void> | null = null;
  private sessionList: Promise<SessionList> | null = null;
  private pricer: WorkerClient | null = null;

  constructor(private readonly host: Host) {
    const { globalStorageUri, extension } = host.context;
    this.bills = new CostCache(join(globalStorageUri.fsPath, "bills.json"), extension.packageJSON.version);
  }

  get order(): Order {
    return this.host.context.globalState.get("sessionOrder", "date");
  }

  async sortBy(order: Order): Promise<void> {
    await this.host.context.globalState.update("sessionOrder", order);
    this.changed.fire();
  }

  refresh(): void {
    this.sessionList = null;
    this.changed.fire();
  }

  async listed(): Promise<{ agents: AgentNode[]; notices: string[] }> {
    const { folders: listed, notices } = await (this.sessionList ??= this.list());
    const { folders, costs } = pricedFolders(listed, (session) => this.bills.get(session));
    this.costs = new Map([...costs].map(([session, own]) => [keyOf(session), own]));
    return { agents: agentsOf(folders), notices };
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) return childrenOf(node, this.order, (session) => this.costs.get(keyOf(session)));
    const { agents, notices } = await this.listed();
    // VS Code takes a tree that is still loading for an empty one. Its welcome text would flash by, and take the focus.
    void vscode.commands.executeCommand("setContext", "prunescope.noSessions", agents.length === 0);
    return [...agents, ...notices.map((sentence): TreeNode => ({ kind: "notice", sentence }))];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    switch (node.kind) {
      case "agent":
        return agentItem(node);
      case "day":
        return dayItem(node);
      case "session":
        return sessionItem(node, this.costs.get(keyOf(node.session)), this.order);
      case "notice":
        return noticeItem(node.sentence);
    }
  }

  dispose(): void {
    this.pricer?.end();
    this.changed.dispose();
  }

  private async list(): Promise<SessionList> {
    const started = Date.now();
    const worker = this.host.startWorker();
    const choices = { config: configPath(), memories: this.host.memory.recallAll() };
    try {
      const [{ folders, notices }] = await Promise.all([
        worker.call("list", { extra: extraFolders(), ...choices }),
        (this.costsLoaded ??= this.bills.load()),
      ]);
      const sessions = folders.flatMap((folder) => folder.sessions);
      this.host.log.info(`Listed ${sessions.length} sessions in ${Date.now() - started} ms`);
      void this.host.attempt(() => this.price(worker, sessions, choices));
      return { folders, notices };
    } catch (error) {
      worker.end();
      return { folders: [], notices: [this.host.explain(failureOf(error))] };
    }
  }

  private async price(worker: WorkerClient, sessions: SidebarSession[], choices: Choices): Promise<void> {
    this.pricer?.end();
    this.pricer = worker;
    const unpriced = sessions.filter((session) => !this.bills.get(session));
    let drawnAt = Date.now();
    for (const session of unpriced) {
      try {
        this.bills.set(session, await worker.call("bills", { session, ...choices }));
      } catch (error) {
        if (error instanceof Ended) return;
        this.bills.set(session, []);
        // It ran out of memory on this session.
        if (worker.isEnded) worker = this.pricer = this.host.startWorker();
      }
      if (Date.now() - drawnAt < REDRAW_MS) continue;
      drawnAt = Date.now();
      this.changed.fire();
    }
    worker.end();
    if (unpriced.length === 0) return;
    this.changed.fire();
    await this.bills.save(sessions);
  }
}
