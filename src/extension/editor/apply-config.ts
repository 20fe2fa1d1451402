import { basename } from "node:path";
import * as vscode from "vscode";
import type { AnswerTo, ViewParams } from "../../inspection/protocol";
import { InputError, UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { withoutIcons } from "../plain-text";
import { copyConfig, pickConfig, warn } from "./config-actions";
import type { SessionDocument } from "./document";
import { hideValues } from "./hide-values";
import { holdsTranscript } from "./overwrite-guard";

type FileEdit = AnswerTo<"edit">["edits"][number];

/** Shows what the preview would change in openclaw.json and, once the user agrees, makes the change. */
export async function applyConfig(host: Host, document: SessionDocument, viewParams: ViewParams): Promise<void> {
  const copy = (): Promise<void> => copyConfig(host, document, viewParams);
  const { config, transcript } = await document.files();
  if (Object.keys(viewParams.set).length === 0)
    return host.inform(t("There is nothing to apply yet. Change a setting first."));
  if (config.length === 0) {
    // Choosing a file is no help where nothing could be written to it.
    const { config: snippet, refusals } = await document.ask("snippet", viewParams, {});
    if (!snippet && refusals.length > 0) return warn([t("There is nothing that can be applied."), ...refusals]);
    return host.inform(t("No openclaw.json was found for this session."), {
      [t("Choose File…")]: async () => (await pickConfig(document)) && applyConfig(host, document, viewParams),
      [t("Copy Config")]: copy,
    });
  }

  const dirty = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
  const unsaved = Object.fromEntries(dirty.map((open) => [open.uri.fsPath, open.getText()]));
  const { keys, summary, texts, edits, refusals, cautions } = await document.ask("edit", viewParams, {
    unsaved,
  });
  const remarks = [...refusals, ...cautions];
  if (keys.length === 0) return warn([t("There is nothing that can be applied."), ...remarks]);
  if (edits.length === 0) {
    const already = t("The configuration already has this value for {0}.", keys.join(", "));
    return remarks.length > 0 ? warn([already, ...remarks]) : host.inform(already);
  }
  const names = edits.map(({ file }) => basename(file)).join(", ");
  if (edits.some(({ file }) => holdsTranscript(file, transcript))) {
    throw new UsageError(t("{0} is a transcript, and Prunescope never writes to one. Choose another name.", names));
  }

  const closeDiffs = await showDiffs(host, edits, texts);
  if (remarks.length > 0) warn(remarks);
  if (edits.some(({ file }) => host.isSample(file))) {
    return host.inform(t("This is what Apply would change. The sample's own configuration is never edited."), {
      [t("Copy Config")]: copy,
    });
  }
  const agreed = await confirm(edits, names, summary);
  await closeDiffs();
  if (!agreed) return;

  const { isSaved, reversed } = await document.editConfig(() => makeEdits(edits));
  const message = isSaved
    ? t("Applied {0} to {1}.", keys.join(", "), names)
    : t("Changed {0} in the editor. Save it to apply the settings.", names);
  host.inform(message, {
    [t("Undo")]: () => document.editConfig(() => makeEdits(reversed)),
    [t("Open File")]: () => vscode.window.showTextDocument(vscode.Uri.file(edits[0].file)),
  });
}

async function showDiffs(host: Host, edits: FileEdit[], texts: string[]): Promise<() => Promise<unknown>> {
  const closers: (() => unknown)[] = [];
  for (const { file, before, after } of edits) {
    const title = t("{0}: now ↔ proposed (other values and comments hidden)", basename(file));
    const sides = hideValues(before, after, texts);
    // VS Code has no JSON5, and would check the text as a stricter kind of JSON.
    closers.push(await host.documents.showDiff("config.txt", title, ...sides));
  }
  return () => Promise.all(closers.map((close) => close()));
}

/** A quick pick, since a dialog would keep the user from scrolling the diff, and a notification fades. */
async function confirm(edits: FileEdit[], names: string, summary: string): Promise<boolean> {
  const apply = {
    label: t("Apply the change"),
    description: withoutIcons(summary),
    detail: withoutIcons(edits.map(({ file }) => file).join(", ")),
  };
  const choice = await vscode.window.showQuickPick([apply, { label: t("Cancel") }], {
    placeHolder: t("Change {0} as shown? This can be undone.", names),
    ignoreFocusOut: true,
  });
  return choice === apply;
}

/** An editor holds no byte-order mark, and one kind of line ending. */
const asEdited = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** A file that had unsaved changes is the user's to save. `reversed` are the edits that take these back. */
async function makeEdits(edits: FileEdit[]): Promise<{ isSaved: boolean; reversed: FileEdit[] }> {
  const change = new vscode.WorkspaceEdit();
  const targets = await Promise.all(edits.map(({ file }) => vscode.workspace.openTextDocument(file)));
  const toSave = targets.filter(({ isDirty }) => !isDirty);
  for (const [place, { file, before, after }] of edits.entries()) {
    const target = targets[place];
    if (asEdited(target.getText()) !== asEdited(before)) {
      throw new InputError(t("{0} has changed in the meantime, so it was left as it is.", basename(file)));
    }
    change.replace(target.uri, new vscode.Range(0, 0, target.lineCount, 0), asEdited(after));
  }
  if (!(await vscode.workspace.applyEdit(change))) throw new InputError(t("VS Code could not edit the configuration."));
  const saved = await Promise.all(toSave.map((target) => target.save()));
  return {
    isSaved: saved.filter(Boolean).length === edits.length,
    // Saving can change the text again, as with "Format On Save" or "Insert Final Newline".
    reversed: edits.map(({ file, before }, place) => ({ file, before: targets[place].getText(), after: before })),
  };
}
