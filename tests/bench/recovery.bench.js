// How soon viewers on a poor line show the present, once an outage ends.

import { setTimeout as sleep } from "node:timers/promises";
import { startFaults } from "../support/faults.js";
import { startServer } from "../support/programs.js";
import { present } from "../support/socket.js";
import { figure } from "./support/figures.js";
import { shows, startHall } from "./support/hall.js";
import { monotonicSeconds } from "./support/instruments.js";

const LINE = { delayMs: 20, jitterMs: 30, bitsPerSecond: 500e3 };
const OUTAGES_S = [1, 3, 6, 10, 15, 20];

/** The presenter drags all through it, and stops as it ends. */
async function recoverFrom(scope, fault, seconds) {
  const server = await startServer(scope, "table");
  const faults = await startFaults(scope, server, LINE);
  const [hall, presenter] = [await startHall(scope, faults, 3), await present(scope, server)];
  await presenter.command({ type: "clock", paused: true });
  await hall.agreesWith(server);

  faults[fault]();
  const dragging = setInterval(() => presenter.send({ type: "drag", dx: 0.0011 }), 1000 / 60);
  await sleep(1000 * seconds);
  clearInterval(dragging);
  await presenter.now();
  const state = await server.state();
  faults.recover();
  const recoveredS = monotonicSeconds();
  const { at } = await hall.allLive("they show the present", (report) => shows(report, state));
  return at - recoveredS;
}

export default async function measure(scope) {
  const worst = async (fault) =>
    Math.max(...(await Promise.all(OUTAGES_S.map((s) => recoverFrom(scope, fault, s)))));
  return [
    figure("Back in the present after a stall of 1 to 20 s, worst", await worst("stall"), "s", 1),
    figure("The same, after connections were refused", await worst("refuse"), "s", 1),
  ];
}
