// Starts the peers' servers. Each gives `reserve(count)`, for that many sockets' paths, and
// `createReader()`, for a function that turns a message into {time, camera, nodes}, or null.

import { fileURLToPath } from "node:url";
import { Reflection, decode } from "@colyseus/schema";
import { launch } from "../../support/programs.js";
import { follow } from "../support/instruments.js";
import { CODE, LECTURE_NODES, PATCH, STEPS_PER_UNIT } from "./world.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const RUNTIMES = {
  Node: here(`node_modules/node-linux-${process.arch}/bin/node`),
  Bun: here(`node_modules/@oven/bun-linux-${process.arch.replace("arm", "aarch")}/bin/bun`),
};

// DO_NOT_TRACK turns Bun's crash reports off. The other would have Colyseus listen elsewhere.
const env = { NODE_ENV: "production", DO_NOT_TRACK: "1", COLYSEUS_CLOUD: undefined };

async function start(scope, runtime, script, hz) {
  const launched = launch(scope, RUNTIMES[runtime], [here(script), String(hz)], { env });
  const { child, next } = follow(script, launched);
  const origin = `http://127.0.0.1:${(await next()).port}`;
  return { child, origin, join: `${origin}/PEERROOM/`, hz };
}

/** A path ends in "ws" once wire.c has added that, which a last, unused parameter absorbs. */
async function reserveSeat(origin) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
  const seat = await (await fetch(`${origin}/matchmake/joinOrCreate/lecture`, request)).json();
  return `/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}&end=`;
}

function createColyseusReader() {
  let decoder;
  return (bytes) => {
    if (bytes[0] === CODE.joined) {
      // The schema follows the reconnection token, the serializer's name, and its own length.
      const cursor = { offset: 1 };
      for (let text = 0; text < 2; text++) cursor.offset += 1 + bytes[cursor.offset];
      const length = decode.number(bytes, cursor);
      decoder = Reflection.decode(bytes.subarray(0, cursor.offset + length), cursor);
    }
    if (bytes[0] !== CODE.state && bytes[0] !== CODE.patch) return null;
    decoder.decode(bytes, { offset: 1 });
    const { time, theta, phi, nodes } = decoder.state;
    return { time, camera: [theta, phi], nodes: Array.from(nodes, ({ x, y, z }) => [x, y, z]) };
  };
}

/** Bun has uWebSockets behind the `ws` interface, which makes it the faster runtime for this. */
export async function startColyseus(scope, hz, runtime) {
  const server = await start(scope, runtime, "colyseus-server.js", hz);
  async function reserve(count) {
    const seats = [];
    while (seats.length < count) seats.push(await reserveSeat(server.origin));
    return seats;
  }
  return { ...server, reserve, createReader: createColyseusReader };
}

function readBunPatch(bytes) {
  if (bytes[0] !== CODE.patch) return null;
  const coordinate = (index) => bytes.readInt16LE(PATCH.nodes + 2 * index) / STEPS_PER_UNIT;
  return {
    time: bytes.readDoubleLE(PATCH.time),
    camera: [bytes.readFloatLE(PATCH.theta), bytes.readFloatLE(PATCH.phi)],
    nodes: Array.from({ length: LECTURE_NODES }, (_, i) =>
      [0, 1, 2].map((axis) => coordinate(3 * i + axis)),
    ),
  };
}

export const startBun = async (scope, hz) => ({
  ...(await start(scope, "Bun", "bun-server.js", hz)),
  reserve: async (count) => Array(count).fill("/"),
  createReader: () => readBunPatch,
});
