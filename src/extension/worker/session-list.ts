import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Labels } from "../../catalog/labels";
import { listFolder } from "../../catalog/list-folder";
import { summariseFolders } from "../../catalog/summarise";
import { storeFolders } from "../../config/file/session-store";
import { pause } from "../../inspection/pause";
import type { Member } from "../../overview/summary";
import { isFolder, stampOf } from "../../sources/containers/files";
import { BusyDatabaseError } from "../../sources/containers/sqlite/database";
import { withStore } from "../../sources/containers/sqlite/store";
import { isStoreName } from "../../sources/discovery/file-names";
import { findFiles } from "../../sources/discovery/find-files";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { configAround } from "../../sources/discovery/state-folders";
import { distinct } from "../../util/distinct";
import { isUsersError } from "../../util/errors";
import { describeNotice } from "../../wording/notice";
import type { Listing, ListOptions, SidebarSession } from "./messages";
import { placesOf, type Place } from "./places";
import { sessionKeyOf } from "./session-key";

const FIRST_DRAW_MS = 500;
const REDRAW_MS = 1000;
/** Pricing takes no more than about a fifth of the time, however fast sessions grow. */
const REST_PER_WORK = 4;

const wasOnlyBusy = (file: string): Promise<boolean> =>
  withStore(file, (store) => store.sessions().length > 0).catch((error: unknown) => error instanceof BusyDatabaseError);

/** The sessions of the side bar. Names and dates come first, and costs follow. */
export class SessionList {
  private readonly labels = new Labels();
  private folders: (Place & { sessions: ListedSession[]; notices: string[] })[] = [];
  /** By the key of a listed session: itself, then the others inside its file. */
  private members = new Map<string, Member[]>();
  private stamp = "";
  private pricedStamp = "";
  private isPricing = false;
  private priceAfter = 0;
  private drawAfter = 0;
  private drawn = "";

  constructor(
    private readonly options: ListOptions,
    private readonly draw: (listing: Listing) => void,
  ) {}

  /** Lists anew if any file has changed. */
  async look(): Promise<void> {
    const places = placesOf(this.options);
    const stamp = await this.stampOf(places);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.drawAfter = Date.now() + (this.drawn ? REDRAW_MS : FIRST_DRAW_MS);
    const folders = [];
    for (const place of places) folders.push({ ...place, ...(await this.list(place.path)) });
    this.folders = folders;
    const sessions = folders.flatMap((folder) => folder.sessions).sort((a, b) => b.updatedAt - a.updatedAt);
    await this.labels.read(sessions, () => this.drawNowAndThen());
    this.show();
  }

  /** Brings the costs up to what was last listed, unless that is under way or was done a moment ago. */
  async price(): Promise<void> {
    const { stamp, folders, options } = this;
    if (this.isPricing || stamp === "" || stamp === this.pricedStamp || Date.now() < this.priceAfter) return;
    const [started, isFirst] = [Date.now(), this.pricedStamp === ""];
    this.isPricing = true;
    try {
      const paths = folders.flatMap(({ path, sessions }) => (sessions.length > 0 ? path : []));
      const { members, failure } = await summariseFolders(paths, {
        upTo: "costs",
        config: options.config,
        choices: options.memories,
      });
      if (failure instanceof BusyDatabaseError) return;
      this.takeIn(members);
      // A store may have been locked meanwhile.
      const priced = new Set(members.map(({ session }) => session.file));
      const isWhole = folders.every(({ sessions }) => sessions.every(({ file }) => priced.has(file)));
      this.pricedStamp = isWhole ? stamp : "in part";
      this.show();
      for (const { session, summary, isInner } of members) {
        const label = this.labels.of(session);
        const mayLackName = isInner || (summary && label?.hasGap && (summary.hasTitle || label.prompt === null));
        if (mayLackName && (await this.labels.readWhole(session.file))) await this.drawNowAndThen();
      }
      this.show();
    } catch (error) {
      // The listing reports the same.
      if (!isUsersError(error)) throw error;
    } finally {
      this.isPricing = false;
      // The first time fills the cache, and says nothing of how long the next will take.
      if (!isFirst) this.priceAfter = Date.now() + REST_PER_WORK * (Date.now() - started);
    }
  }

  /** Polled, since watchers miss network drives, and one for each folder can use up the system's allowance. */
  private async stampOf(places: Place[]): Promise<string> {
    const { config, memories } = this.options;
    const watched = new Set([config, ...Object.values(memories).map((chosen) => chosen.config)]);
    for (const { path } of places) {
      const own = configAround(path, { env: process.env, home: homedir() });
      const moved = own ? [...(await storeFolders(own, process.env, homedir())).keys()] : [];
      watched.add(own ?? undefined).add(isFolder(path) ? undefined : path);
      for (const file of isFolder(path) ? findFiles(path, moved).files : [])
        watched.add(file).add(isStoreName(file) ? `${file}-wal` : join(dirname(file), "sessions.json"));
    }
    const paths = [...watched].filter((path) => path !== undefined);
    // The day is part of it, since rows are grouped under "Today".
    return `${new Date().toDateString()} ${places.map(({ path }) => path)} ${paths} ${stampOf(paths)}`;
  }

  private async list(path: string): Promise<{ sessions: ListedSession[]; notices: string[] }> {
    const { sessions, notices } = await listFolder(path).then(
      (listing) => ({ sessions: listing.sessions, notices: listing.notices.map(describeNotice) }),
      (error: unknown) => (isUsersError(error) ? { sessions: [], notices: [error.message] } : Promise.reject(error)),
    );
    const earlier = this.folders.find((folder) => folder.path === path);
    const files = new Set(sessions.map(({ file }) => file));
    for (const file of new Set(earlier?.sessions.flatMap(({ file, isInStore }) => (isInStore ? file : [])))) {
      if (files.has(file) || !(await wasOnlyBusy(file))) continue;
      // It is tried again, although nothing may be written when the lock ends.
      this.stamp = "";
      return { sessions: earlier!.sessions, notices: earlier!.notices };
    }
    return { sessions, notices };
  }

  private takeIn(members: Member[]): void {
    const listed = new Set(this.folders.flatMap(({ sessions }) => sessions.map(sessionKeyOf)));
    this.members = new Map([...this.members].filter(([key]) => listed.has(key)));
    let inFile: Member[] = [];
    for (const member of members) {
      if (member.isInner) inFile.push(member);
      else this.members.set(sessionKeyOf(member.session), (inFile = [member]));
    }
  }

  private async drawNowAndThen(): Promise<void> {
    if (Date.now() >= this.drawAfter) this.show();
    await pause();
  }

  private show(): void {
    // One folder may lie inside another.
    const earlierFiles = new Set<string>();
    const folders = this.folders.flatMap(({ path, program, isAdded, sessions, notices }) => {
      const own = sessions.filter(({ file }) => !earlierFiles.has(file)).flatMap((session) => this.rowsOf(session));
      for (const { file } of sessions) earlierFiles.add(file);
      const isShown = own.length > 0 || (isAdded && sessions.length + notices.length === 0);
      return isShown ? [{ path, program, sessions: own.sort((a, b) => b.updatedAt - a.updatedAt) }] : [];
    });
    const listing = { folders, notices: distinct(this.folders.flatMap(({ notices }) => notices)) };
    const drawn = new Date().toDateString() + JSON.stringify(listing);
    if (drawn !== this.drawn) this.draw(listing);
    [this.drawn, this.drawAfter] = [drawn, Date.now() + REDRAW_MS];
  }

  private rowsOf(listed: ListedSession): SidebarSession[] {
    const label = this.labels.of(listed);
    if (label?.isBlank) return [];
    const [own, ...inner] = this.members.get(sessionKeyOf(listed)) ?? [];
    const rowOf = (session: ListedSession, member: Member | undefined): SidebarSession => ({
      ...session,
      key: sessionKeyOf(session),
      name: this.labels.fullNameOf(session),
      project: label?.project ?? null,
      parent: member?.costs.relation === "subagent" ? member.costs.parent : null,
      costs: member?.costs ?? null,
      isInner: member?.isInner ?? false,
    });
    const row = rowOf(listed, own);
    return [
      {
        ...row,
        name: listed.title ?? (label?.hasGap ? row.name : null) ?? label?.title ?? label?.prompt ?? null,
        updatedAt: label?.lastAt || own?.summary?.updatedAt || listed.updatedAt,
        parent: row.parent ?? label?.parent ?? null,
      },
      ...inner.map((member) => rowOf(member.session, member)),
    ];
  }
}
