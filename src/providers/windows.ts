const MILLION_TOKEN_CLAUDE = /claude-(opus-(4[-.][678]|5)|sonnet-(4[-.]6|5)|haiku-5[-.]5|fable-5|mythos)(?![a-z\d])/;

/** Windows of common model families, by "provider/model", as OpenClaw's catalogue has them. The first match counts. */
const WINDOWS: [RegExp, number][] = [
  [/claude/, 200_000],
  [/gpt-5.*-(chat|spark)|gpt-4o|gpt-4-turbo/, 128_000],
  [/^openai-codex\/gpt-5|gpt-(5\.[5-9]|6)(?!\d)/, 272_000],
  [/gpt-5\.4(-pro)?$/, 1_050_000],
  [/gpt-5(\.[1-4])?(-|$)/, 400_000],
  [/gpt-4\.1/, 1_047_576],
  [/gemini-(2|3)/, 1_048_576],
];

export const isMillionTokenClaude = (name: string): boolean => MILLION_TOKEN_CLAUDE.test(name.toLowerCase());

/** The window of a lower-case "provider/model". Older releases gave no Claude model a million tokens. */
export function catalogueWindow(name: string, rules: { millionTokenModels: boolean }): number | undefined {
  if (rules.millionTokenModels && isMillionTokenClaude(name)) return 1_000_000;
  return WINDOWS.find(([pattern]) => pattern.test(name))?.[1];
}
