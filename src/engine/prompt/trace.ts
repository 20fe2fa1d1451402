import type { Block, Message } from "../../transcript/message";
import { align } from "./align";
import { assemble, compose, joinedText, Splice, type Outline, type Piece, type Span } from "./pieces";

/** A stretch of the text of one stored block, which `block` names by its position. */
export interface StoredSpan extends Span {
  block: number;
}

/** A message's content before and after its edits, and how the one came from the other. */
export interface Trace {
  stored: Block[];
  sent: Block[];
  /** For each sent block, the position of the stored block that it still is, or else the pieces of its text. */
  origins: Origin[];
}

type Origin = number | Piece<StoredSpan>[];

/** The part of an `Edit` that changes content. */
type Change = (blocks: Block[], message: Message) => Outline;

/** Makes changes in order, and follows each piece of text back to the stored content. */
export function traceChanges(stored: Block[], changes: readonly Change[], message: Message): Trace {
  const origins = new Map<Block, Origin>(stored.map((block, position) => [block, position]));
  const originOf = (block: Block): Origin => origins.get(block) ?? (block.type === "text" ? [block.text] : []);

  function follow({ result, sources, pieces }: Splice): void {
    const input = sources.flatMap((source, i) => {
      const origin = originOf(source);
      const own = typeof origin === "number" ? [{ block: origin, from: 0, to: source.text.length }] : origin;
      return i > 0 ? ["\n", ...own] : own;
    });
    origins.set(result, compose(input, pieces ?? align(joinedText(sources), result.text)));
  }

  let sent = stored;
  for (const change of changes) {
    const outline = change(sent, message);
    for (const part of outline) if (part instanceof Splice) follow(part);
    sent = assemble(outline);
  }
  return { stored, sent, origins: sent.map(originOf) };
}
