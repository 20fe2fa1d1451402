import { blocksOf, textsOf, type Message } from "./message";

/** What a program puts ahead of the user's words. Some of it names the chat or the sender. */
const WRAPPERS = [
  // OpenClaw's envelope, with the channel, sender and time, and its marks of attachments and cron jobs.
  /^\[(?=[^\]\n]*(?:\d{2}:\d{2}|\d{5}|\bid:)|cron:|media attached)[^\]\n]*\]/,
  /^[^\n]{0,80}\(untrusted[^)\n]*\):\s*```[^]*?```/,
  /^System(?: \(untrusted\))?: \[.*/,
  /^Caveat: The messages below.*/,
  /^<(command-message|local-command-\w+|system-reminder|ide_\w+)>[^]*?<\/\1>/,
];
const COMMAND_TAG = /<\/?command-(?:name|args)>|<command-message>[^<]*<\/command-message>/g;
const TRAILER = /\n\[message_id: [^\]\n]*\]\s*$/;

function unwrap(text: string): string {
  for (let rest = text.trimStart(); ;) {
    const wrapper = WRAPPERS.find((candidate) => candidate.test(rest));
    if (!wrapper) return rest.replace(COMMAND_TAG, "").replace(TRAILER, "");
    rest = rest.replace(wrapper, "").trimStart();
  }
}

/** What the user or the agent said in a message, within the first `scanned` characters of each of its texts. */
export function spokenText(message: Message, scanned: number): string {
  const texts = textsOf(blocksOf(message)).map((text) => text.slice(0, scanned));
  return (message.role === "user" ? texts.map(unwrap) : texts).join("\n").trim();
}
