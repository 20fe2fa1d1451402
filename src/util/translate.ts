// Every sentence that a user reads goes through t("A literal with {0}", value), so that it can be translated.
export { config as loadTranslations, t } from "@vscode/l10n";
