// How the corrections change when the user enters a value for some requests.
import { correctionKey, readCorrectionKey, type SettingInputs } from "../../src/inspection/protocol";

/** Request indexes: from the first up to, but without, `until`. */
export interface Scope {
  from: number;
  until: number;
}

/** The whole session, with the requests that are still to come. */
export const FOR_EVER: Scope = { from: 0, until: Infinity };

/** It ends at today's last request, since later ones may run under other conditions. */
export const soFar = (requests: number): Scope => (requests > 0 ? { from: 0, until: requests } : FOR_EVER);

const covers = (outer: Scope, inner: Scope): boolean => outer.from <= inner.from && inner.until <= outer.until;

/** The key of the correction that decides a setting for all of a scope. The one for fewer requests wins. */
export function keyCovering(assume: SettingInputs, name: string, scope: Scope): string | undefined {
  return Object.keys(assume)
    .map((key) => ({ key, ...readCorrectionKey(key) }))
    .filter((each) => each.name === name && covers(each, scope))
    .sort((a, b) => a.until - a.from - (b.until - b.from) || b.from - a.from)[0]?.key;
}

export function without(assume: SettingInputs, key: string | undefined): SettingInputs {
  return Object.fromEntries(Object.entries(assume).filter(([each]) => each !== key));
}

/** Corrections of the same setting inside the scope would outrank the new one, so it replaces them. */
export function withCorrection(assume: SettingInputs, name: string, scope: Scope, text: string): SettingInputs {
  const others = Object.entries(assume).filter(([key]) => {
    const other = readCorrectionKey(key);
    return other.name !== name || !covers(scope, other);
  });
  const key = covers(scope, FOR_EVER) ? name : correctionKey({ name, ...scope });
  return { ...Object.fromEntries(others), [key]: text };
}

/** A fix names a correction to change, or else a setting of the last run. */
export function withFix(assume: SettingInputs, fix: SettingInputs, requests: number): SettingInputs {
  return Object.entries(fix).reduce((fixed, [name, text]) => {
    const key = name in fixed ? name : keyCovering(fixed, name, { from: requests - 1, until: requests });
    return key ? { ...fixed, [key]: text } : withCorrection(fixed, name, soFar(requests), text);
  }, assume);
}
