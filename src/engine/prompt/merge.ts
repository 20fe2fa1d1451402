/**
 * OpenClaw merges neighbouring messages of one role into the later one.
 * `messageAt` gives null for a message that is not sent.
 */
export function mergeNeighbours<Message>(
  length: number,
  joinsPrevious: (position: number) => boolean,
  messageAt: (position: number) => Message | null,
  merge: (earlier: Message, later: Message) => Message,
): Message[] {
  const messages: Message[] = [];
  let previous: Message | null = null;
  for (let position = 0; position < length; position++) {
    const message = messageAt(position);
    if (message) messages.push(previous && joinsPrevious(position) ? merge(messages.pop()!, message) : message);
    previous = message;
  }
  return messages;
}
