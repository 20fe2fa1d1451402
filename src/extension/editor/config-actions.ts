import * as vscode from "vscode";
import type { ViewParams } from "../../inspection/protocol";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Host } from "../host";
import { withoutIcons, withoutLinks } from "../plain-text";
import { baseFolder } from "../settings";
import type { SessionDocument } from "./document";

/** A notification shows more than its first line only if it has a button. */
export function warn(sentences: string[]): void {
  void vscode.window.showWarningMessage(withoutLinks(sentences.join(" ")), t("OK"));
}

export async function copyConfig(host: Host, document: SessionDocument, viewParams: ViewParams): Promise<void> {
  const { config, yaml, refusals, cautions } = await document.ask("snippet", viewParams, {});
  const remarks = [...refusals, ...cautions];
  const asYaml = (): Promise<void> =>
    host.copy(yaml, t("Copied as YAML. OpenClaw has no such settings, so keep them out of openclaw.json."));
  const asConfig = (): Promise<void> => host.copy(config, t("Copied. Merge it into your openclaw.json."));
  if (config && yaml) {
    const kinds = [
      { label: t("The settings for openclaw.json"), copy: asConfig },
      { label: t("The comparison settings, as YAML"), description: t("OpenClaw has no such settings"), copy: asYaml },
    ];
    const choice = await vscode.window.showQuickPick(kinds, { placeHolder: t("Copy which settings?") });
    if (!choice) return;
    await choice.copy();
  } else if (config) await asConfig();
  else if (yaml) await asYaml();
  else if (remarks.length > 0) remarks.unshift(t("There is nothing that can be copied."));
  else host.inform(t("There is nothing to copy yet. Change a setting first."));
  if (remarks.length > 0) warn(remarks);
}

/** False if the user chose none. */
export async function pickConfig(document: SessionDocument): Promise<boolean> {
  const picked = await vscode.window.showOpenDialog({
    title: t("Choose the configuration that this session ran with"),
    defaultUri: baseFolder(),
    filters: { [t("Configuration")]: ["json", "json5", "yaml", "yml"], [t("All files")]: ["*"] },
  });
  if (!picked) return false;
  if (picked[0].scheme !== "file") {
    throw new UsageError(t("A configuration can only be read from the disk of the computer that runs Prunescope."));
  }
  await document.useConfig(picked[0].fsPath);
  return true;
}

export async function chooseConfig(document: SessionDocument): Promise<void> {
  const { chosenConfig } = document;
  const another = { label: t("Choose another file…") };
  const forget = { label: t("Stop using the chosen file"), description: withoutIcons(chosenConfig ?? "") };
  const choice = chosenConfig ? await vscode.window.showQuickPick([another, forget]) : another;
  if (choice === another) await pickConfig(document);
  else if (choice === forget) await document.forgetConfig();
}
