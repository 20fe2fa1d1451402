import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { retextEdit } from "../../src/engine/prompt/edits";
import { VariantCache } from "../../src/engine/prompt/variant";
import { DEFAULT_RELEASE } from "../../src/engine/releases/releases";
import { softTrimmer } from "../../src/engine/round/soft-trim";
import { markDifferences, maskedSentTexts } from "../../src/inspection/segments";
import { CREDENTIAL_FORMS } from "../../src/util/credential-forms";
import { maskCredentials } from "../../src/util/credentials";
import { result } from "../engine/support";
import { alnum, anthropicKey, base64, hex, leaks, uuid } from "../support/credentials";

const PREFIXES =
  `sk- sk-proj- sk-or-v1- sk_live_ sk_ ghp_ github_pat_ glpat- xoxb- xapp-1- AIza npm_ hf_ gsk_ ya29. xai-
  pplx- BSA tvly- tvly-dev- nvapi- tskey-auth- GOCSPX- csk- r8_ fw_ syt_ nsec1 oauth: ccb_ vck_ whsec_ 1//0`.split(
    /\s+/,
  );
const telegram = () => `123456789:AA${alnum(33)}`;

/** Credentials that need no name beside them. */
const KEYS = [
  ...PREFIXES.map((prefix) => prefix + alnum(36)),
  anthropicKey(),
  telegram(),
  `ABSK${base64(120)}==`,
  `bedrock-api-key-${base64(200)}`,
  `fc-${hex(32)}`,
  `AKIA${alnum(16).toUpperCase()}`,
  `eyJ${alnum(30)}.${alnum(60)}.${alnum(43)}`,
  `M${alnum(25)}.${alnum(6)}.${alnum(38)}`,
  `${alnum(3)}8Q~${alnum(34)}`,
  `${hex(32)}.${alnum(16)}`,
];

/** A text with @@ in place of the secret, and the secret. */
const SETTINGS = [
  ["https://api.telegram.org/bot@@/getMe", telegram()],
  ["$ openclaw config get gateway.auth.token\n@@\n", hex(48)],
  ['gateway: { auth: { mode: "token", token: "@@" } }', hex(64)],
  ['{"gateway":{"auth":{"token":"@@"}}}', "my-own-gateway-words"],
  ['{"auth":{"password": "@@"}}', "correct horse battery"],
  ["OPENCLAW_GATEWAY_TOKEN=@@\n", "plainwords"],
  ["export OPENCLAW_GATEWAY_PASSWORD='@@'", "tr0ub&dor;3"],
  ["http://127.0.0.1:18789/#token=@@", hex(32)],
  ["openclaw gateway --token @@ --port 1", alnum(20)],
  ['"args": ["--api-key", "@@", "--port"]', alnum(20)],
  ["openclaw config set gateway.auth.token @@", "my-own-gateway-words"],
  ["Gateway token: \x1b[1m@@\x1b[0m", alnum(43)],
  ["Setup code: @@", Buffer.from(JSON.stringify({ url: "wss://a.test", token: alnum(43) })).toString("base64url")],
  ["https://discord.com/api/webhooks/123456789012345678/@@", alnum(68)],
  ["https://hooks.slack.com/services/T0123/B0123/@@", alnum(24)],
  ["https://open.feishu.cn/open-apis/bot/v2/hook/@@", uuid()],
  ["aws_secret_access_key = @@", base64(40)],
  ['"SecretAccessKey": "@@"', base64(40)],
  [`AKIA${"Q7".repeat(8)},@@`, base64(40)],
  ["x-api-key: @@", alnum(32)],
  ["xi-api-key: @@", hex(32)],
  ["X-Subscription-Token: @@", alnum(31)],
  ["authorization: bearer @@", alnum(32)],
  ["curl -H 'Bearer @@'", hex(32)],
  ["Authorization: Basic @@", btoa("me:secret")],
  ["Cookie: a=1; session=@@", alnum(32)],
  ["redis://:@@@cache:6379", "hunter2hunter2"],
  ["postgres://me:@@@db/app", "p@ssword-of-mine"],
  ["curl -u me:@@ https://example.com", "hunter2hunter2"],
  ["https://example.com/v1?key=@@&q=1", alnum(30)],
  ["password: @@", "hunter2hunter2"],
  ['{"type":"api_key","provider":"mistral","key":"@@"}', alnum(32)],
  ['{"type":"oauth","refresh":"@@"}', alnum(48)],
  ["EXA_API_KEY=@@", uuid()],
  ["LITELLM_KEY=@@", alnum(24)],
  ...[
    "AWS_BEARER_TOKEN_BEDROCK=@@",
    "OPENAI_API_KEY_1=@@",
    "OPENCLAW_GATEWAY_TOKEN_2=@@",
    "export GEMINI_API_KEY_EU_STAGING='@@'",
    '{"apiKey2":"@@"}',
    'tokenForCi: "@@"',
    '"apiKeys":["@@"]',
    `"apiKeys": [\n  "${alnum(32)}",\n  "unused",\n  "@@"\n]`,
    `tokens:\n  - ${alnum(32)}\n  - @@\n`,
    "<apiKey>@@</apiKey>",
    '<add key="ApiKey" value="@@"/>',
    "- name: BOT_TOKEN\n  value: @@",
    "AccountName=a;AccountKey=@@;EndpointSuffix=b",
  ].map((setting) => [setting, alnum(32)]),
  ['gateway: { auth: { password: "@@" } }', "mypassphrase"],
  ['{"token":"@@"}', "s3cret1"],
  ['auth: { mode: "token", token: "@@" }', "opensesame"],
  ["db:\n  password: @@\n  port: 1", "correct-horse-battery"],
  ["db:\n  password: @@ # mine", "opensesame"],
  ["token: @@\n", "my-own-gateway-words"],
  ["<password>@@</password>", "opensesame"],
  ...`apiKey appPassword appSecret botToken channelAccessToken clientSecret encryptKey privateKey signingSecret authTag`
    .split(" ")
    .map((name) => [`${name}: "@@",`, hex(32)]),
];

function assertHidden(text, secret) {
  for (const written of [text, JSON.stringify(text), JSON.stringify(JSON.stringify(text))]) {
    const masked = maskCredentials(written);
    assert.ok(!leaks(masked, secret), masked);
    assert.equal(masked.length, written.length);
    if (written !== text) assert.equal(typeof JSON.parse(masked), "string");
  }
}

describe("masking credentials", () => {
  it("hides a key of a known form wherever it stands", () => {
    for (const key of KEYS) {
      for (const lead of ["", "x=", "keys\n", "\t", "\x1b[32m", "a%3D", "密钥"]) assertHidden(`${lead}${key} end`, key);
    }
    const key = anthropicKey();
    assertHidden(`backup_${key}`, key);
  });

  it("hides a secret of any form by its setting", () => {
    for (const [setting, secret] of SETTINGS) assertHidden(setting.replace("@@", secret), secret);
  });

  it("hides a private key however its lines are decorated, and when half of it is missing", () => {
    const body = [base64(64), base64(64), base64(64), `${base64(11)}=`];
    const kinds = [
      ["RSA PRIVATE KEY", []],
      ["RSA PRIVATE KEY", ["Proc-Type: 4,ENCRYPTED", `DEK-Info: AES-128-CBC,${hex(32)}`, ""]],
      ["PGP PRIVATE KEY BLOCK", ["Version: 2", ""]],
    ];
    const decorations = [(line) => line, (line, n) => `  ${n + 1}\t${line}`, (l) => `-${l}`, (l) => `a/id.pem:${l}\r`];
    for (const [kind, headers] of kinds) {
      for (const decorate of decorations) {
        const lines = [`-----BEGIN ${kind}-----`, ...headers, ...body, `-----END ${kind}-----`].map(decorate);
        for (const line of body) assertHidden(lines.join("\n"), line);
        assertHidden(lines.slice(0, -2).join("\n"), body[2]);
        assertHidden(lines.slice(-4).join("\n"), body[1]);
        assert.ok(maskCredentials(`${lines.join("\n")}\nThat is all.`).endsWith("That is all."));
      }
    }
  });

  it("leaves code, hashes, ids and prose alone", () => {
    const texts = [
      "task-scheduler-configuration-2 at https://example.com:8080/a@b, sk-learn-compatible-estimators",
      `commit ${hex(40)} md5 ${hex(32)} sha256:${hex(64)} sha512-${base64(86)}== ${hex(96)} ${uuid()}`,
      `toolu_01${alnum(22)} call_${alnum(24)}|fc_${hex(48)} msg_${hex(48)} {"key":"tool:toolu_01${alnum(22)}:17"}`,
      `{"sessionKey":"agent:main:cron:${uuid()}","publicKey":"${base64(43)}","maxTokens":200000}`,
      "const token = await getAccessTokenFromKeychain2(); apiKey: process.env.OPENAI_API_KEY, password: string;",
      'apiKey: "${OPENAI_API_KEY}", token: "YOUR_BOT_TOKEN", secret = options.clientSecret, token: "identifier"',
      'if (line === "-----BEGIN PRIVATE KEY-----") start(); else if (line === "-----END PRIVATE KEY-----") stop();',
      "The bearer instrument needs basic internationalization. The password is required, and the token expires.",
      "xai-grok-4-1-fast-non-reasoning npm_config_registry_override_path hf_hub_download_with_retries PWD=/srv/app2",
      `TOKEN_ADDRESS=0x${hex(40)} API_KEY_ID=${alnum(24)} tokenizer_rev=${hex(40)} "keys":["${hex(32)}"]`,
      'tokens: ["identifier", "punctuation"], apiKeys: [primaryKeyFromEnvironment], MAX_TOKENS_2=4096, token: "base64"',
      'password: "Password", password: "Enter your password", password: "current-password", accountKey: "billing-account-name"',
      "class Login:\n  password: SecretStr\n  password: string\n  password: required\n  password: hashedPassword\n",
      "Usage: login <token> <password>, or Promise<Token>the rest",
      "docker run -u 1000:1000 app; postgres://me:${PASSWORD}@db",
    ];
    for (const text of texts) assert.equal(maskCredentials(text), text);
  });

  it("hides both halves of a credential that a trim cuts in two", () => {
    const key = anthropicKey();
    const stored = `first ${key} ${"filler ".repeat(20)}${key} last`;
    for (let kept = 6; kept < 100; kept++) {
      const variants = new VariantCache(null);
      const whole = variants.makeUp(result(1, stored));
      const edits = [
        softTrimmer(DEFAULT_RELEASE.rules, { maxChars: 1, headChars: kept, tailChars: kept })(whole.facts),
        retextEdit("result-cap", [`${stored.slice(0, kept)} (an unknown note) ${stored.slice(-kept)}`]),
        retextEdit("result-cap", [`(from the middle) ${stored.slice(20, 20 + kept)}`]),
      ];
      for (const edit of edits) {
        const trace = variants.trace(variants.derive(whole, edit));
        assert.ok(!leaks(JSON.stringify([markDifferences(trace), maskedSentTexts(trace)]), key), edit.key);
      }
    }
  });

  describe("in hostile text", () => {
    const PIECES = [
      ...PREFIXES,
      ...["eyJ", "token", "password=", '"', "\\", "://", ":", "@", " ", "\n", ".", "a", "0", "M", "Bearer ", "\x1b[0m"],
      ...[
        "Cookie: a=",
        " -u a:",
        "tokens:[",
        ",",
        "token_a=",
        "-----BEGIN PRIVATE KEY-----",
        "-----END PRIVATE KEY-----",
        "**",
        "😀",
        alnum(20),
      ],
    ];
    const hostile = (maxLength) =>
      fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength, size: "max" }).map((pieces) => pieces.join(""));

    it("changes nothing but characters into dots", () => {
      const property = fc.property(hostile(40), (text) => {
        const masked = maskCredentials(text);
        return masked.length === text.length && masked.split("").every((unit, at) => unit === text[at] || unit === "•");
      });
      fc.assert(property, { seed: 7, numRuns: 2000 });
    });

    it("looks a bounded distance ahead for the start of a credential", () => {
      for (const { start } of CREDENTIAL_FORMS) {
        assert.doesNotMatch(start.source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, "x"), /[*+]|,\}/);
      }
    });

    it("hands its patterns an amount of text that grows no faster than the input", () => {
      const { exec } = RegExp.prototype;
      /** A search that fails has read to the end, unless it is sticky. */
      function charactersRead(text) {
        let read = 0;
        RegExp.prototype.exec = function (input) {
          const from = this.global || this.sticky ? this.lastIndex : 0;
          const match = exec.call(this, input);
          read += 1 + (match ? match.index + match[0].length - from : this.sticky ? 0 : input.length - from);
          return match;
        };
        try {
          maskCredentials(text);
        } finally {
          RegExp.prototype.exec = exec;
        }
        return read;
      }
      const property = fc.property(hostile(4), (unit) => {
        const text = unit.repeat(Math.ceil(2000 / unit.length));
        return charactersRead(text.repeat(4)) < 5 * charactersRead(text);
      });
      fc.assert(property, { seed: 7, numRuns: 150 });
    });
  });
});
