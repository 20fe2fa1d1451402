/** pi stores its system prompt and tools as system messages, each of which amends those before. */

import type { PromptPin } from "../../../transcript/model";
import { objectOf, objectsOf, stringOf, type JsonObject } from "../../../util/json";

/** Sizes only, since the text holds workspace files. A section or tool that is removed has the size 0. */
export interface SystemMessage {
  chars: number;
  sections: [name: string, chars: number][];
  tools: [name: string, chars: number][];
}

export function systemMessageOf({ content, sections, toolsAdded, toolsRemoved }: JsonObject): SystemMessage {
  return {
    chars: objectsOf(content).reduce((sum, { text }) => sum + stringOf(text).length, stringOf(content).length),
    sections: Object.entries(objectOf(sections)).map(([name, text]) => [name, stringOf(text).length]),
    tools: [
      ...objectsOf(toolsRemoved).map(({ name }): [string, number] => [stringOf(name), 0]),
      ...objectsOf(toolsAdded).map((tool): [string, number] => [stringOf(tool.name), JSON.stringify(tool).length]),
    ],
  };
}

export class SystemPrompt {
  private chars = 0;
  private readonly sections = new Map<string, number>();
  private readonly tools = new Map<string, number>();

  /** Returns the size of the whole prompt from here on, and the tools that the message names. */
  amend({ chars, sections, tools }: SystemMessage): PromptPin {
    this.chars += chars + growthOf(this.sections, sections) + growthOf(this.tools, tools);
    return { overheadChars: this.chars, tools: tools.map(([name]) => name) };
  }
}

function growthOf(sizes: Map<string, number>, changes: [string, number][]): number {
  let growth = 0;
  for (const [name, chars] of changes) {
    growth += chars - (sizes.get(name) ?? 0);
    sizes.set(name, chars);
  }
  return growth;
}
