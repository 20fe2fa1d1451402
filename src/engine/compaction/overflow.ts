const OVERFLOW = [
  /request[ _]too[ _]large|request exceeds the maximum size|\b413\b.{0,80}too large/i,
  /(prompt|input|message)s? (is |was |are )?too (long|large)/i,
  /context[ _](length|window|size|limit)[ _](was |is |has been )?exceeded|context overflow/i,
  /maximum (context|prompt) (length|window|size)/i,
  /exceed(s|ed)? .{0,60}(context (length|window|size|limit)|maximum number of (input )?tokens|model token limit)/i,
  /(longer|greater|larger) than .{0,30}context (length|window|size)|context window exceeds/i,
  /too many (input )?tokens|reduce the length of the messages|prompt token count of \d+ exceeds/i,
  /上下文(过长|超出|长度超)|超出最大上下文/,
];
/** Rate limits are worded in tokens too, and compacting does not cure them. */
const RATE_LIMIT = /rate[ _-]?limit|too many requests|throttl|quota|tokens per (min|hour|day)|\btp[md]\b|please wait/i;
const MAX_ERROR_LENGTH = 4000;

/** Whether a provider's error says that the prompt did not fit the context window. */
export function isContextOverflow(errorMessage: string): boolean {
  const text = errorMessage.slice(0, MAX_ERROR_LENGTH);
  return OVERFLOW.some((pattern) => pattern.test(text)) && !RATE_LIMIT.test(text);
}
