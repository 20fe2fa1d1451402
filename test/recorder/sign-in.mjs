import { createHash, generateKeyPairSync, sign } from "node:crypto";

const keys = generateKeyPairSync("ed25519");
const publicKey = keys.publicKey.export({ format: "jwk" }).x;
const id = createHash("sha256").update(Buffer.from(publicKey, "base64url")).digest("hex");

/** The parameters of `connect`. A client on loopback that has the token and signs the challenge is paired at once. */
export function greeting(token, nonce) {
  const scopes = ["operator.admin", "operator.read", "operator.write"];
  const signedAt = Date.now();
  const claim = ["v2", id, "cli", "cli", "operator", scopes.join(","), signedAt, token, nonce].join("|");
  const signature = sign(null, Buffer.from(claim), keys.privateKey).toString("base64url");
  return {
    minProtocol: 3,
    maxProtocol: 4,
    client: { id: "cli", version: "1.0.0", platform: "linux", mode: "cli" },
    role: "operator",
    scopes,
    auth: { token },
    device: { id, publicKey, signature, signedAt, nonce },
  };
}
