import type { KeyProblem, Write } from "../types";

/** What becomes of a key that is to be set. */
export interface Placement {
  writes: Write[];
  refusals: Refusal[];
  cautions: Caution[];
}

/** What is not written to the config, and why. A `release` is the installed one. */
export type Refusal =
  | { kind: "invalid-input" | "unreadable-value"; problem: KeyProblem }
  | { kind: "assumptions" | "comparisons"; keys: string[] }
  | { kind: "automation-job" | "not-read" | "voids-config"; key: string; release: string }
  | {
      kind: "cannot-unset" | "no-chat-or-model" | "unreadable-list" | "anthropic-only" | "restricts-models";
      key: string;
    }
  | { kind: "no-channel"; key: string; channel: string }
  | { kind: "moves-runtime"; key: string; models: string[] }
  | { kind: "bedrock-rejects-long"; models: string[] }
  | { kind: "agent-wide-retention" };

/** What else a write does, or what it needs in order to work. */
export type Caution =
  | { kind: "mode-off" | "mode-not-in-config" | "mode-unknown" | "unused-by-server"; keys: string[] }
  | { kind: "list-keeps-items"; key: string; items: string[] }
  | { kind: "moves-runtime" | "allows-models"; models: string[] }
  | { kind: "unchecked-release"; release: string }
  | { kind: "ttl-written-too" | "ttl-shortened" | "empty-model-policy" | "api-key-outranks" };
