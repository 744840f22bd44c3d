// A lecture with something of everything that is private, and the means to look for it in files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { scratchFolder, startServer } from "./programs.js";
import { flag, save } from "./specimens.js";

const FILE_HEAD = 16;
const CHUNK_HEAD = 24;

/** A scene with a textured model, cues and notes. Returns its path. */
export function saveLecture() {
  const scene = {
    title: "Flag",
    params: { lift: { value: 0, min: 0, max: 2, label: "Lift" } },
    camera: { target: [0, 0.2, 0], distance: 3, theta: 90, phi: 0 },
    nodes: [{ name: "flag", model: "private-model.glb", position: [0, "lift", 0] }],
    cues: [
      { caption: "Raised", notes: "private-note", set: { lift: 0.5 } },
      { caption: "Its matrix", notes: "private-note", highlight: "flag", show: ["matrices"] },
    ],
  };
  const folder = dirname(save("private-model.glb", flag()));
  return save("flag.json", JSON.stringify(scene), folder);
}

/** A server that records to `file`. */
export async function startRecording(t, scene, file = join(scratchFolder(), "lecture.rec")) {
  return { ...(await startServer(t, scene, { args: ["--record", file] })), file };
}

/** A paused replay. `at(time)` moves the playhead, which stops at the end, and gives the state. */
export async function startReplay(t, file) {
  const server = await startServer(t, "replay", { args: [file] });
  async function at(time) {
    await server.command({ type: "clock", time, paused: true });
    return server.state();
  }
  await at(0);
  return { ...server, at };
}

/** The whole chunks of a recording, read as docs/recordings.md describes them. */
export function readChunks(file) {
  const bytes = readFileSync(file);
  const chunks = [];
  for (let at = FILE_HEAD; at + CHUNK_HEAD <= bytes.length;) {
    const end = at + CHUNK_HEAD + bytes.readUInt32LE(at + 8);
    if (end > bytes.length) break;
    const [kind, endMs] = [
      bytes.toString("latin1", at, at + 4),
      Number(bytes.readBigUInt64LE(at + 16)),
    ];
    chunks.push({ kind, at, endMs, bytes: bytes.subarray(at + CHUNK_HEAD, end) });
    at = end;
  }
  return chunks;
}

/** The bytes as text, expanded if they are compressed. */
export const plainText = (bytes) =>
  (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString("latin1");

export const recordedText = (file) =>
  readChunks(file)
    .map(({ bytes }) => plainText(bytes))
    .join("\n");

/** Whatever saveLecture() and a test keep private has "private-" in it. */
export function assertNothingPrivate(text, ...others) {
  for (const secret of ["private-", "scenecast-test-", ...others])
    assert.ok(!text.includes(secret), `"${secret}" has leaked`);
}
