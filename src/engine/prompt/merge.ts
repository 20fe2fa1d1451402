/**
 * OpenClaw merges neighbouring messages of one role into the later one.
 * `messageOf` gives null for a message that is not sent.
 */
export function mergeNeighbours<Item, Message>(
  items: ArrayLike<Item>,
  joinsPrevious: (item: Item) => boolean,
  messageOf: (item: Item, position: number) => Message | null,
  merge: (earlier: Message, later: Message) => Message,
): Message[] {
  // This loop is most of a live request's time, so the list is made at full length and not grown.
  const messages = new Array<Message>(items.length);
  let count = 0;
  let followsMessage = false;
  for (let position = 0; position < items.length; position++) {
    const item = items[position];
    const message = messageOf(item, position);
    if (message === null) followsMessage = false;
    else if (followsMessage && joinsPrevious(item)) messages[count - 1] = merge(messages[count - 1], message);
    else {
      messages[count++] = message;
      followsMessage = true;
    }
  }
  messages.length = count;
  return messages;
}
