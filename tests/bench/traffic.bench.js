// WebSocket bytes, framing included, between the server and one real audience viewer.

import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/programs.js";
import { figure } from "./support/figures.js";
import { LIFETIME_S, startDrag, startInstrument } from "./support/instruments.js";
import { startProxy } from "./support/proxy.js";
import { saveScene, writtenOut } from "./support/swarm.js";

const SETTLE_MS = 5000;
const WINDOW_MS = 30000;

/** In bytes a second. With a `button`, a presenter drags throughout. */
async function measure(scope, scene, button) {
  const server = await startServer(scope, scene);
  const proxy = await startProxy(scope, server);
  if (button) await startDrag(scope, server, button);
  await startInstrument(scope, "watch", proxy.join, LIFETIME_S).next();
  await sleep(SETTLE_MS);

  const before = { ...proxy.webSocket };
  await sleep(WINDOW_MS);
  if ((await server.state()).viewers !== (button ? 2 : 1)) throw new Error("a client has left");
  const rate = (way) => ((proxy.webSocket[way] - before[way]) * 1000) / WINDOW_MS;
  return { down: rate("down"), up: rate("up") };
}

export default async function (scope) {
  // Bytes do not depend on load, so the three rooms run together.
  const [idle, rotating, panning] = await Promise.all([
    measure(scope, saveScene(writtenOut(100))),
    measure(scope, "table", "left"),
    measure(scope, "table", "right"),
  ]);
  return [
    figure("100 animated nodes, untouched: to a viewer", idle.down, "B/s", 50),
    figure("100 animated nodes, untouched: from a viewer", idle.up, "B/s"),
    figure("60 Hz drag, rotating: to an audience viewer", rotating.down, "B/s", 1200),
    figure("60 Hz drag, panning: to an audience viewer", panning.down, "B/s", 1200),
  ];
}
