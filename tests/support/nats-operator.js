// NATS's decentralised logins: an operator signs an account, which signs a user.

import { generateKeyPairSync, sign } from "node:crypto";

const KIND = { account: 0, operator: 14, seed: 18, user: 20 };
const UNLIMITED = { subs: -1, data: -1, payload: -1 };

/** Base 32, after a CRC-16. */
function encode(bytes) {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let i = 0; i < 8; i++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 255, crc >> 8].map((byte) => byte.toString(2).padStart(8, "0"));
  const letterOf = (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(five.padEnd(5, "0"), 2)];
  return bits.join("").replace(/.{1,5}/g, letterOf);
}

/** With no `issuer`, it signs for itself. */
function identity(type, claims, issuer) {
  const { privateKey } = generateKeyPairSync("ed25519");
  const { x, d } = privateKey.export({ format: "jwk" });
  const id = encode([KIND[type] << 3, ...Buffer.from(x, "base64url")]);
  const prefix = [(KIND.seed << 3) | (KIND[type] >> 2), (KIND[type] & 3) << 6];
  const seed = encode([...prefix, ...Buffer.from(d, "base64url")]);

  const signer = issuer ?? { id, privateKey };
  const text = [
    { typ: "JWT", alg: "ed25519-nkey" },
    { jti: id, iat: 1, iss: signer.id, sub: id, name: type, nats: { type, version: 2, ...claims } },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const jwt = `${text}.${sign(null, Buffer.from(text), signer.privateKey).toString("base64url")}`;
  return { id, seed, jwt, privateKey };
}

/** A server's `config`, and the text of a .creds file that it accepts, which holds the `seed`. */
export function makeOperator() {
  const operator = identity("operator", {});
  const account = identity("account", { limits: { ...UNLIMITED, conn: -1 } }, operator);
  const { jwt, seed } = identity("user", UNLIMITED, account);
  const section = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
  return {
    config: `operator: "${operator.jwt}"
      resolver: MEMORY
      resolver_preload: { ${account.id}: "${account.jwt}" }`,
    credentials: section("NATS USER JWT", jwt) + section("USER NKEY SEED", seed),
    seed,
  };
}
