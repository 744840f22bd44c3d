// Fetches a model's geometry as a viewer would, counting the bytes and keeping none.

import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { startServer } from "../../support/programs.js";
import { join } from "../../support/socket.js";
import { glb, saveModel } from "./model-files.js";

const sink = Buffer.alloc(1 << 16);

/** The versions of the scene's geometry, largest first, as {url, size}. Sizes are as sent. */
export async function findGeometry(scope, server) {
  const { ws, state } = await join(scope, server);
  ws.close();
  const scene = await fetch(`${server.join}assets/${state.scene}`);
  const versions = [];
  for (const name of (await scene.text()).match(/[0-9a-f]+\.geometry/g)) {
    const url = new URL(`assets/${name}`, server.join);
    const { headers } = await fetch(url, { method: "HEAD", headers: { "Accept-Encoding": "gzip" } });
    versions.push({ url, size: Number(headers.get("Content-Length")) });
  }
  return versions.sort((a, b) => b.size - a.size);
}

/** Gives the share of the body that arrived, from 0 to 1. */
export function download({ url, size }, bytesPerSecond) {
  let received;
  function count(length) {
    received ??= -(sink.indexOf("\r\n\r\n") + 4);
    received += length;
    if (received >= size) socket.destroy();
    else if (bytesPerSecond) setTimeout(() => socket.resume(), (1000 * length) / bytesPerSecond);
    return !bytesPerSecond;
  }
  const onread = { buffer: sink, callback: count };
  const socket = connect({ host: "127.0.0.1", port: url.port, onread });
  socket.write(`GET ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\nAccept-Encoding: gzip\r\n\r\n`);
  socket.on("error", () => {}); // a close follows
  return new Promise((resolve) => socket.on("close", () => resolve((received ?? 0) / size)));
}

/** The size of a mesh's full-detail geometry, over that of its plain GLB gzipped. */
export async function sizeAgainstGlb(scope, mesh) {
  const plain = glb([mesh]);
  const [full] = await findGeometry(scope, await startServer(scope, saveModel("plain.glb", plain)));
  return full.size / gzipSync(plain).length;
}
