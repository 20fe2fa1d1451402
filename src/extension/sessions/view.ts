import * as vscode from "vscode";
import type { Host } from "../host";
import type { SessionFeed } from "./feed";
import { itemOf } from "./items";
import { agentsOf, childrenOf, type Order, type TreeNode } from "./tree";

/** VS Code takes all of a list's rows in one go, and thousands would stall every extension. */
const PAGE_ROWS = 100;

export class SessionsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  /** How many rows the user has asked for, by the id of their parent. */
  private readonly lengths = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly feed: SessionFeed,
  ) {}

  get order(): Order {
    return this.host.context.globalState.get("sessionOrder", "date");
  }

  async sortBy(order: Order): Promise<void> {
    await this.host.context.globalState.update("sessionOrder", order);
    this.redraw();
  }

  showMore(parent: string): void {
    this.lengths.set(parent, (this.lengths.get(parent) ?? PAGE_ROWS) + PAGE_ROWS);
    this.redraw();
  }

  redraw(): void {
    this.changed.fire();
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (!node) return this.roots();
    const parent = "id" in node ? node.id : node.kind;
    const children = childrenOf(node, this.order, Date.now());
    const shown = children.slice(0, this.lengths.get(parent) ?? PAGE_ROWS);
    const count = children.length - shown.length;
    return count > 0 ? [...shown, { kind: "more", parent, count }] : shown;
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return itemOf(node, this.order);
  }

  dispose(): void {
    this.changed.dispose();
  }

  private async roots(): Promise<TreeNode[]> {
    const { folders, notices } = await this.feed.latest();
    // VS Code takes a tree that is still loading for an empty one. Its welcome text would flash by, and take the focus.
    void vscode.commands.executeCommand("setContext", "prunescope.noSessions", folders.length === 0);
    const agents = agentsOf(folders);
    if (notices.length > 1) return [...agents, { kind: "notices", sentences: notices }];
    return [...agents, ...notices.map((sentence): TreeNode => ({ kind: "notice", sentence }))];
  }
}
