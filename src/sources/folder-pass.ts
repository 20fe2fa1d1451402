/** What the sessions of a folder share, read once while they are opened one after another and not followed. */
export class FolderPass {
  private readonly known = new Map<string, unknown>();

  /** What `read` gave the first time that it was asked for this folder or file. */
  once<Shared>(path: string, read: () => Shared): Shared {
    if (!this.known.has(path)) this.known.set(path, read());
    return this.known.get(path) as Shared;
  }
}
