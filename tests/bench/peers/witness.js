// For a peer, what programs/witness.c is for us: a presenter who drags, and a viewer who watches.

import { once } from "node:events";
import WebSocket from "ws";
import { CODE, sharedSeconds } from "./world.js";

/** As in lib/hand.h and programs/witness.c. */
const HAND = { hz: 60, moves: 120, radius: 0.1, loopsPerDrag: 4 };

/** A viewer draws this much, plus an interval, behind the present, as our audience does. */
const NETWORK_ALLOWANCE_S = 0.05;

async function connect(scope, server, onMessage) {
  const [seat] = await server.reserve(1);
  const socket = new WebSocket(server.origin.replace("http", "ws") + seat);
  scope.after(() => socket.terminate());
  socket.on("message", onMessage);
  await once(socket, "message");
  socket.send(Uint8Array.of(CODE.joined));
  return socket;
}

function handAt(frame) {
  const move = Math.min(frame % (HAND.loopsPerDrag * HAND.moves), HAND.moves);
  const angle = (2 * Math.PI * move) / HAND.moves;
  return [HAND.radius * (Math.cos(angle) - 1), HAND.radius * Math.sin(angle)];
}

function sendDrag(socket, from, to) {
  const message = Buffer.alloc(10);
  message[0] = CODE.bytes;
  to.forEach((end, axis) => message.writeFloatLE(end - from[axis], 2 + 4 * axis));
  if (to.some((end, axis) => Math.abs(end - from[axis]) > 1e-9)) socket.send(message);
}

/** Between the two patches round that time, or the last if none has come since. */
function interpolate(patches, time) {
  while (patches[1]?.time <= time) patches.shift();
  const [before, after = before] = patches;
  const share = after === before ? 0 : Math.max(time - before.time, 0) / (after.time - before.time);
  const mix = (from, to) => from.map((value, i) => value + share * (to[i] - value));
  return {
    camera: mix(before.camera, after.camera),
    nodes: before.nodes.map((place, i) => mix(place, after.nodes[i])),
  };
}

/** Returns an array that fills with what is seen, and the true scene `time` of each sight. */
export async function startPeerWitness(scope, server) {
  const [patches, sights] = [[], []];
  const read = server.createReader();
  const presenter = await connect(scope, server, () => {});
  await connect(scope, server, (bytes) => {
    const patch = read(bytes);
    if (patch) patches.push(patch);
  });

  const start = sharedSeconds();
  let timer;
  function step(frame) {
    const time = sharedSeconds();
    if (frame > 0) sendDrag(presenter, handAt(frame - 1), handAt(frame));
    const shown = time - 1 / server.hz - NETWORK_ALLOWANCE_S;
    const hand = handAt(frame).map((share) => 360 * share);
    if (patches.length > 0) sights.push({ time, hand, ...interpolate(patches, shown) });
    timer = setTimeout(step, 1000 * (start + (frame + 1) / HAND.hz - time), frame + 1);
  }
  step(0);
  scope.after(() => clearTimeout(timer));
  return sights;
}
