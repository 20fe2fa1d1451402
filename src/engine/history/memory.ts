import type { Facts } from "../../transcript/facts";
import type { Entry } from "../../transcript/model";
import type { Form } from "../form";

/** What a round did to a result. Soft text is worked out again whenever it is needed. */
export type Projection = { mode: "soft" } | { mode: "hard"; placeholder: string };

export const SOFT: Projection = { mode: "soft" };

export const sameProjection = (a: Projection | null, b: Projection | null): boolean =>
  a === b || (a?.mode === "hard" && b?.mode === "hard" && a.placeholder === b.placeholder);

/** What OpenClaw remembers about a tool result from one request to the next. It follows the result into copies. */
export interface Memory {
  /** The entry under which the result was first seen. */
  readonly entry: Entry;
  /** The path of the form in which it was first sent, or null until then. The rest holds only for that form. */
  firstSent: string | null;
  projection: Projection | null;
  cut: Form | null;
}

export const memoryKey = ({ toolCallId, timestamp }: Facts): string => `tool:${toolCallId}:${timestamp}`;
