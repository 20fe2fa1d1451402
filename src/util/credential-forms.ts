// How each kind of credential is recognised. Every repeat in a `start` is bounded, which keeps the search linear.

export interface CredentialForm {
  /** Ends where the secret begins, or else holds its beginning in a group named `secret`. */
  start: RegExp;
  /** A sticky pattern for the rest of the secret, or null if the match is harmless. `ahead` is what follows it. */
  rest(match: RegExpExecArray, ahead: string): RegExp | null;
  /** For a list: a sticky pattern from the end of one secret to the next item, which `rest` then judges in turn. */
  separator?: RegExp;
}

const WORD = /[\w-]*/y;
const DOTTED = /[\w.~:-]*[\w~-]/y;
const BASE64 = /[\w.~+/=%:-]*/y;
const BARE = /[^\s"'`\\&,;<>(){}[\]\p{Cc}]{0,8192}/uy;
const SHELL_WORD = /[^\s"'`\\\p{Cc}]{0,8192}/uy;
const LINE = /[^"'`\\\p{Cc}]{0,8192}/uy;
const ELEMENT_TEXT = /[^<"\\\p{Cc}]{0,8192}/uy;
const NOTHING = /(?:)/y;

const anyOf = (...sources: string[]): string => `(?:${sources.join("|")})`;
const raw = String.raw;

function leading(pattern: RegExp, text: string): string {
  pattern.lastIndex = 0;
  return pattern.exec(text)?.[0] ?? "";
}

/** Whether a text holds a stretch that no one would write as a name: names are made of words, and seldom mix in digits. */
export function looksRandom(text: string): boolean {
  return (text.match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => {
    const words = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
    const isLongWithDigits = run.length >= 24 && /\d\d/.test(run);
    return isLongWithDigits || words.length * 2.8 > run.length || /^[\da-f]+$/i.test(run) || words.some(isNoWord);
  });
}

const isNoWord = (word: string): boolean => word.length > 22 || /(.)\1{7}/.test(word);

/** An escape, a colour code or percent-encoding ends in a letter or digit, yet a new word follows it. */
const WORD_EDGE = /(?:^|[^A-Za-z\d]|\\[nrtbf]|\\u[\dA-Fa-f]{4}|\\x[\dA-Fa-f]{2}|%(?:25)?[\dA-Fa-f]{2}|\[[\d;]*[mK])$/;

const before = ({ input, index }: RegExpExecArray, length: number): string =>
  input.slice(Math.max(0, index - length), index);
const startsWord = (match: RegExpExecArray): boolean => WORD_EDGE.test(before(match, 24));

/** Prefixes that nothing but a credential has, so that even the start of one is enough. */
const SURE_PREFIXES = anyOf(
  "sk-(?:ant-[a-z]{3,5}\\d\\d|proj|svcacct|admin|or-v1)-",
  "[sr]k_(?:live|test)_|whsec_",
  "gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-",
  "xox[abcdeprs]-|xapp-\\d-",
  "GOCSPX-|nvapi-|tvly-|tskey-|AGE-SECRET-KEY-|pypi-AgE",
  "do[opr]_v1_|shp(?:at|ca|pa|ss)_|lin_api_|sb_secret_|vydra_live_|ops_eyJ",
);

/** Prefixes that a name or a model's id can have too. */
const LIKELY_PREFIXES = anyOf(
  "(?:c?sk|gsk|xai|pplx|xapp|tp|bce-v3/ALTAK)-",
  "(?:sk|gsk|hf|npm|r8|fw|cpk|vck|vcp|vapi|jina|tgp_v1|syt|syr|mct|mat|ccb|ntn|sbp|glsa|figd|dckr_pat|bb_live)_",
  raw`AIza|BSA|ya29\.|hv[sb]\.|1//0|oauth:|nsec1`,
);

const prefixed: CredentialForm = {
  start: new RegExp(raw`(?<secret>(?<sure>${SURE_PREFIXES})(?=[\w-]{8})|${LIKELY_PREFIXES}(?=[\w.-]{20}))`, "g"),
  rest(match, ahead) {
    const rest = /^(?:ya29|sk-sp)/.test(match[0] + ahead) ? DOTTED : match[0].startsWith("bce") ? BASE64 : WORD;
    const body = leading(rest, ahead);
    if (match.groups!.sure) return startsWord(match) || (match[0].length > 4 && looksRandom(body)) ? rest : null;
    // Four letters or fewer turn up by chance in any long stretch of base64.
    const isInBase64 = /^[A-Za-z\d/]+$/.test(match[0]) && /^[\w+/-]{24}$/.test(before(match, 24)) && body.length > 40;
    const isKey = body.length >= 20 && (looksRandom(body) || /^ant-|^[A-Za-z\d]{32}/.test(body));
    return isKey && startsWord(match) && !isInBase64 ? rest : null;
  },
};

const SHAPES = anyOf(
  // An AWS key's id, with its secret if that is in the next column.
  raw`(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d+/])(?:[,:\s]{1,4}[A-Za-z\d+/]{40}(?![\w+/]))?`,
  // Firecrawl, SendGrid, and a client secret for Microsoft Teams.
  raw`fc-[\da-f]{32}`,
  raw`SG\.[\w-]{16,32}\.[\w-]{16}`,
  raw`[\w.~-]{3}\dQ~[\w.~-]{31,34}`,
  // A Discord bot's token.
  raw`[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{25}`,
);

const shaped: CredentialForm = {
  start: new RegExp(`(?<secret>${SHAPES})`, "g"),
  rest: (match) => (startsWord(match) && (!match[0].includes(".") || looksRandom(match[0])) ? WORD : null),
};

/** Amazon Bedrock's long-term and short-term keys are base64 after their prefix. */
const bedrock: CredentialForm = {
  start: /(?<secret>ABSK|bedrock-api-key-)(?=[A-Za-z\d+/]{24})/g,
  rest: (match, ahead) =>
    startsWord(match) && !/[+/]/.test(before(match, 1)) && looksRandom(leading(BASE64, ahead)) ? BASE64 : null,
};

/** A Telegram bot's token is found also in the middle of a word, as in the address of Telegram's API. */
const telegram: CredentialForm = { start: /(?<secret>\d{6,12}(?::|%3[Aa])AA[\w-]{20})/g, rest: () => WORD };

/** A JSON Web Token, and the setup code that pairs a device with a Gateway, which is encoded JSON with a token. */
const encodedJson: CredentialForm = {
  start: /(?<secret>eyJ)/g,
  rest: (match, ahead) =>
    /^(?:[\w-]{10,}\.[\w-]{10}|hbGci|0eXAi|raWQi|1cmwiOiJ3c)/.test(ahead) && startsWord(match) ? DOTTED : null,
};

/** OpenClaw makes a Gateway's token of 48 hex digits, a length that no usual hash has. Z.AI's and fal's keys follow. */
const hexadecimal: CredentialForm = {
  start:
    /(?<secret>[\da-f]{48}|[\da-f]{32}\.[A-Za-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}:[\da-f]{32})(?![\w/-]|\.\w)/g,
  rest: (match) => (startsWord(match) && !/[_/|-]/.test(before(match, 1)) && /\d/.test(match[0]) ? NOTHING : null),
};

const webhook: CredentialForm = {
  start: new RegExp(
    anyOf(
      raw`discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/\d{1,24}/`,
      raw`hooks\.slack\.com/(?:services|workflows|triggers)/`,
      raw`webhook\.office\.com/webhookb2/`,
      raw`/open-apis/bot/v2/hook/`,
      raw`(?:zaloplatforms|zapps)\.(?:com|me)/bot`,
    ).replaceAll("/", raw`(?:\\?/|%2F)`),
    "g",
  ),
  rest: (_, ahead) => (/^[\w/@:%-]{16}/.test(ahead) ? /[\w/@:%-]*/y : null),
};

const PLACEHOLDER =
  /^(?:\$\(|\$[A-Z_]+$|[<{[•…]|\*\*\*|%\w+%$|your|example|placeholder|redacted|x{4})|^.{0,16}\.\.\.$|\$\{/i;

const userAndPassword: CredentialForm = {
  start: /(?::\/\/[^\s:/@"\\]{0,64}:(?=[^\s/"\\]{3,256}@)|(?<curl> (?:-u|--user) ["']?[\w.@-]{1,64}:))/g,
  rest(match, ahead) {
    if (/^(?:\$[{(A-Z]|[<{])/.test(ahead)) return null;
    if (!match.groups!.curl) return /[^\s/"\\]{1,256}(?=@)/y;
    return before(match, 200).includes("curl") ? SHELL_WORD : null;
  },
};

const QUOTE = raw`(?:\\{0,7}["'\x60]|%22|&quot;)`;
/** Spaces, and what a terminal or Markdown puts around a name or a value. */
const SPACE = raw`(?:[ \t]{1,40}|\*\*|(?:\x1b|\\{1,4}u001b)\[[\d;]{0,12}m){0,3}`;

const header: CredentialForm = {
  start: new RegExp(
    raw`(?<sure>authorization${QUOTE}?[:=] ?${QUOTE}?(?:[a-z-]{3,12} )?)|(?:bearer|basic)(?: {1,4}|%20)|(?<cookie>cookie${QUOTE}?: ?${QUOTE}?(?=[\w.-]{1,64}=))`,
    "gi",
  ),
  rest({ groups }, ahead) {
    if (groups!.cookie) return looksRandom(leading(LINE, ahead)) ? LINE : null;
    const value = leading(BASE64, ahead);
    if (PLACEHOLDER.test(value)) return null;
    const isChosen = /\d|=$/.test(value) && value.length >= (groups!.sure ? 8 : 20) && !value.includes("/");
    return looksRandom(value) || isChosen ? BASE64 : null;
  },
};

const NAME_ENDINGS = "token|secret|pass(?:word|wd|phrase)?|pwd|keys?|pat|auth(?:tag)?|credentials?|access|refresh|sig";
const PASSWORD_NAME = /pass(?:word|wd|phrase)$|_pass$/i;
const SECRET_NAME =
  /(?:token|secret|(?:api|access|secret|private|encrypt(?:ion)?|signing|master|admin|auth|app|recovery|subscription)[ _-]?keys?)$/i;
/** These hold a credential only if the value looks like one. */
const POSSIBLE_NAME =
  /(?:[?&](?:key|sig)|[A-Z\d]_(?:KEY|PAT)|_auth|authTag|[Cc]redentials?|CREDENTIALS?|["' ](?:access|refresh)|\bpwd)$/;
/** Keys that are credentials in some services, such as Azure's `AccountKey`, and plain names in other programs. */
const POSSIBLE_KEY_NAME = /(?:account|shared|client|consumer|service|role|licen[cs]e|webhook|functions?)[_-]?key$/i;
const HARMLESS_NAME =
  /(?:pub(?:lic)?|cache|idempotency|partition|page|next|continuation|cancellation)[_-]?(?:key|token)$/i;
/** Code that only passes a credential on: a variable, a member, a type or a path. */
const REFERENCE =
  /^(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|[A-Za-z_]+\d?(?:[?!]?\.[A-Za-z_]+\d?)+!?$|[.~]{0,2}\/[a-z.]+\/|\w+:\/\/)/;

/** What a form, a schema or a message says in a password's place. */
const ABOUT_PASSWORD = new RegExp(
  anyOf(
    raw`^(?:(?:new|old|current|confirm|user|db|hashed|plain|raw|invalid|wrong|missing|reset|change)[_.-]?)?pass(?:word|wd|phrase)?s?(?:[_.-]?(?:field|input|hash|label|reset|required|confirm\w*))?\W?$`,
    raw`^[#./-].*pass|=.?password|\spass(?:word|phrase)|pass(?:word|phrase)s?:?\s`,
  ),
  "i",
);
/** Types, encodings and states, which stand where a secret could. */
const TECHNICAL_WORD =
  /^(?:(?:u?int|float|bytes|base|sha|utf|erc|oauth|argon|[hre]s)-?\d+|string|secret|token|bearer|boolean|unknown|undefined|required|optional|missing|present|(?:in)?valid|(?:in)?correct|(?:un)?changed|(?:en|dis)abled|configured|encrypted|expired|not-\w+|identifier)$/i;

/** White space that may hold line breaks, also as JSON escapes them. */
const BREAK = raw`(?:\s|\\{1,4}[nrt]){0,40}`;
const ASSIGNS = raw`${SPACE}(?:=>|:=|[:=：]|%3D)${SPACE}`;
/** Between a name and its value where each is a field of its own, as in XML attributes or a container's variables. */
const VALUE_FIELD = raw`,?${BREAK}${QUOTE}?value${QUOTE}?[:=] ?`;

const isRandomValue = (value: string): boolean => value.length >= 16 && !value.includes(" ") && looksRandom(value);
const standsForSecret = (value: string): boolean => PLACEHOLDER.test(value) || REFERENCE.test(value);

/** Whether a value without quotes is a setting, as in YAML: it ends its line, and reads as no variable or type. */
function isBareSetting(name: string, value: string, after: string): boolean {
  if (!/^(?:$|[\r\n]|\\+[nr]|\\*"| +#)/.test(after)) return false;
  const startsLine = /(?:^|[\n\t"]|\\[nt])[ -]*[a-z_.-]*$/.test(name);
  return /\w[!@#%*+-]\w/.test(value) || (startsLine && /^[a-z]{8,}$/.test(value));
}

/** A value of any form that its name gives away: in a config, an environment, a header, an address, a command or XML. */
const named: CredentialForm = {
  start: new RegExp(
    raw`(?<ending>${NAME_ENDINGS})(?:[_-]?\d{1,3})?${QUOTE}?(?<sign>${ASSIGNS}|${VALUE_FIELD}|(?<comma>,${BREAK}(?=${QUOTE}))|>| (?:is )?)(?<quote>${QUOTE})?(?=[^\s=]{4})`,
    "gi",
  ),
  rest(match, ahead) {
    const { ending, sign, comma, quote } = match.groups!;
    const name = before(match, 40) + ending;
    const isPassword = PASSWORD_NAME.test(name);
    const isSecret = isPassword || SECRET_NAME.test(name);
    // OpenClaw's credential profiles call an API key just "key".
    const isPossible =
      POSSIBLE_NAME.test(name) ||
      POSSIBLE_KEY_NAME.test(name) ||
      (/"key$/.test(name) && before(match, 160).includes("api_key"));
    if ((!isSecret && !isPossible) || HARMLESS_NAME.test(name)) return null;
    const isElement = sign === ">";
    if (isElement && !(/<[\w:.-]+$/.test(name) && /^[^<>\s]+(?:<\\?\/|$)/.test(ahead))) return null;

    const isArgument = /(?:--[\w-]+|config set [\w.]+)$/.test(name);
    // In a list of a command's arguments, a flag's value is the next item.
    if (comma && !isArgument) return null;
    const isProse = /^ (?:is )?$/.test(sign) && !(isArgument && match[0].startsWith(`${ending} `));
    const isVariable = sign === "=" && /(?:^|[\s"'_]|\\n)[A-Z][A-Z\d_]*$/.test(name);
    const rest = isProse ? BARE : isElement ? ELEMENT_TEXT : quote ? LINE : isVariable ? SHELL_WORD : BARE;
    const value = leading(rest, ahead);
    if (standsForSecret(value)) return null;
    if (!quote && /^[([]/.test(ahead.slice(value.length))) return null;
    if (isRandomValue(value)) return isSecret || !isProse ? rest : null;
    if (!isSecret || isProse) return null;

    // What is left is a secret that someone chose, which only its setting tells from a word or a variable.
    if (TECHNICAL_WORD.test(value)) return null;
    const isLiteral =
      Boolean(quote) ||
      isVariable ||
      isArgument ||
      isElement ||
      /[?&#][\w-]+$/.test(name) ||
      (sign.includes(":") && isBareSetting(name, value, ahead.slice(value.length)));
    const isMixed = /\d/.test(value) && /[a-z]/i.test(value);
    if (isPassword) return value.length >= 6 && (isMixed || (isLiteral && !ABOUT_PASSWORD.test(value))) ? rest : null;
    if (value.includes(" ")) return null;
    // A lexer has tokens too, so a short word counts only in an `auth` section, such as a Gateway's.
    const isInAuth = sign.includes(":") && /\bauth\b[^}]*$/.test(before(match, 80));
    return isLiteral && value.length >= (isMixed || isInAuth ? 6 : isVariable ? 8 : 16) ? rest : null;
  },
};

/** A name's last word can say that it is about a credential without holding one. */
const ABOUT_CREDENTIAL =
  /(?:ids?|name|hash|sha\d*|digest|fingerprint|checksum|ur[il]|endpoint|file|path|dir|address|mint|contract|arn|ref|version|prefix|pattern|regex|header|type)$/i;

/** A random value under a name that goes on to say which credential it is, as in `API_KEY_STAGING` or `tokenForCi`. */
const qualified: CredentialForm = {
  start: new RegExp(
    raw`(?<ending>token|secret|password|key)(?<qualifier>[\w-]{2,40})${QUOTE}?${ASSIGNS}${QUOTE}?(?=[\w.~+/=%:-]{16})`,
    "gi",
  ),
  rest(match, ahead) {
    const { qualifier } = match.groups!;
    const words = (before(match, 40).match(/[\w-]*$/)![0] + match.groups!.ending + qualifier).split(
      /[_-]|(?<=[a-z])(?=[A-Z])/,
    );
    const names = words.slice(1).map((_, i) => words.slice(0, i + 1).join("_"));
    const isSecret = names.some(
      (name) => (SECRET_NAME.test(name) || PASSWORD_NAME.test(name)) && !HARMLESS_NAME.test(name),
    );
    const value = leading(BASE64, ahead);
    if (!isSecret || ABOUT_CREDENTIAL.test(qualifier) || standsForSecret(value)) return null;
    return isRandomValue(value) && !/^[([]/.test(ahead.slice(value.length)) ? BASE64 : null;
  },
};

const NEXT_YAML_ITEM = raw`(?:\r?\n|(?:\\{1,4}[nr]){1,2}) {0,40}- `;

/** The random items of a list of credentials, in brackets or in YAML. */
const listed: CredentialForm = {
  start: new RegExp(
    raw`(?<ending>token|secret|password|key)s?${QUOTE}?(?:${ASSIGNS}\[${BREAK}|:${NEXT_YAML_ITEM})${QUOTE}?`,
    "gi",
  ),
  rest(match, ahead) {
    const name = before(match, 40) + match.groups!.ending;
    if (!(SECRET_NAME.test(name) || PASSWORD_NAME.test(name)) || HARMLESS_NAME.test(name)) return null;
    const value = leading(BASE64, ahead);
    const isCall = ahead[value.length] === "(";
    // A harmless item is passed over, since the next one may not be.
    return isRandomValue(value) && !standsForSecret(value) && !isCall ? BASE64 : NOTHING;
  },
  separator: new RegExp(raw`[\w.~+/=%:$\{\}-]{0,256}${QUOTE}?(?:,${BREAK}|${NEXT_YAML_ITEM})${QUOTE}?`, "y"),
};

export const CREDENTIAL_FORMS = [
  prefixed,
  shaped,
  bedrock,
  telegram,
  encodedJson,
  hexadecimal,
  webhook,
  userAndPassword,
  header,
  named,
  qualified,
  listed,
];
