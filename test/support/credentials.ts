// Credentials are put together at run time, so that the repository holds nothing that looks like one.
import { createHash } from "node:crypto";

let made = 0;
const random = (length, encoding, unwanted = /=/g) =>
  createHash("shake256", { outputLength: 2 * length })
    .update(String(made++))
    .digest(encoding)
    .replace(unwanted, "")
    .slice(0, length);

export const hex = (length) => random(length, "hex");
export const base64 = (length) => random(length, "base64");
export const alnum = (length) => random(length, "base64", /[+/=]/g);
export const uuid = () => [8, 4, 4, 4, 12].map(hex).join("-");
export const anthropicKey = () => ["sk", "ant", "api03", alnum(90)].join("-");

/** Whether any eight characters in a row of the secret, past its first eight, are in the text. */
export const leaks = (text, secret) =>
  Array.from({ length: Math.max(1, secret.length - 15) }, (_, at) => secret.slice(-at - 8, -at || undefined)).some(
    (piece) => text.includes(piece),
  );
