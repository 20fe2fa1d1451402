import type { ReactElement } from "react";
import type { KINDS, Lane } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import "./marks.css";

export type Kind = (typeof KINDS)[number];

interface Wording {
  label: string;
  help: string;
}

export function wordingOfLane(lane: Lane): Wording {
  switch (lane) {
    case "soft-trimmed":
      return {
        label: t("Soft-trimmed"),
        help: t("Soft trim: pruning kept only the start and the end of a long tool result."),
      };
    case "hard-cleared":
      return {
        label: t("Hard-cleared"),
        help: t("Hard clear: pruning replaced a whole tool result with a short placeholder."),
      };
    case "image-replaced":
      return {
        label: t("Image-replaced"),
        help: t(
          "An image or file reference was replaced with a note, usually because it is more than three turns old.",
        ),
      };
    case "truncated":
      return {
        label: t("Truncated"),
        help: t("A size limit cut the tool result. This happens with pruning on or off."),
      };
    case "dropped":
      return { label: t("Dropped"), help: t("A limit on the history left the message out altogether.") };
    case "protected":
      return {
        label: t("Protected"),
        help: t(
          "Tool results that pruning may not touch: the newest ones, those before the first user message, and those of excluded tools.",
        ),
      };
  }
}

export function wordingOfKind(kind: Kind): Wording {
  switch (kind) {
    case "overhead":
      return {
        label: t("System prompt and tools"),
        help: t(
          "The system prompt and tool definitions. The transcript does not hold them, so this is what remains of the prompt.",
        ),
      };
    case "user":
      return { label: t("User"), help: t("What the user wrote.") };
    case "assistant":
      return { label: t("Assistant"), help: t("The model's replies, thinking and tool calls.") };
    case "other":
      return { label: t("Summaries"), help: t("Compaction summaries and injected messages.") };
    case "results":
      return { label: t("Tool results"), help: t("What tools returned. Pruning changes only these.") };
    case "images":
      return { label: t("Images"), help: t("Images in user messages and tool results.") };
  }
}

/** A state's or kind's colour and shape. */
export function Swatch({ of }: { of: string }): ReactElement {
  return <span className={`swatch mark-${of}`} aria-hidden="true" />;
}

/** A word that explains itself on hover. */
export function Term({ label, help, mark }: Wording & { mark?: string }): ReactElement {
  return (
    <span className="term" title={help}>
      {mark && <Swatch of={mark} />}
      <span className="term-label">{label}</span>
    </span>
  );
}

export const LaneTerm = ({ lane }: { lane: Lane }): ReactElement => <Term {...wordingOfLane(lane)} mark={lane} />;
