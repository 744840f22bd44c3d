// Server CPU for each update delivered during a drag, against a bare send() loop.

import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/programs.js";
import { figure, median } from "./support/figures.js";
import { startBareCrowd, startCrowd, startDrag } from "./support/instruments.js";
import { withScope } from "./support/scope.js";

const ROUNDS = 5;
const ROUND_MS = 1500;
const WARM_UP_MS = 300;
const FIRST_PROBES_MS = 4000; // viewers who have just settled their clocks are unusually quiet

async function sample(crowd) {
  await sleep(WARM_UP_MS);
  const report = await crowd.during(() => sleep(ROUND_MS));
  return { ...report, cost: report.serverCpu / report.updates };
}

async function sampleServer(scope, server, crowd) {
  await startDrag(scope, server);
  return sample(crowd);
}

/** Sends the updates that the server was just seen to send. */
async function sampleBareLoop(scope, viewers, { updates, updateBytes, seconds }) {
  const sent = { messages: updates, bytes: updateBytes, seconds };
  return sample(await startBareCrowd(scope, viewers, sent));
}

async function compare(scope, viewers) {
  const server = await startServer(scope, "table");
  const crowd = await startCrowd(scope, server, viewers);
  await sleep(FIRST_PROBES_MS);
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const real = await withScope((round) => sampleServer(round, server, crowd));
    const bare = await withScope((round) => sampleBareLoop(round, viewers, real));
    rounds.push({ real, bare });
  }

  const ratio = median(rounds.map(({ real, bare }) => real.cost / bare.cost));
  const cost = (side) => median(rounds.map((round) => round[side].cost)) * 1e6;
  const delay = Math.max(...rounds.map(({ real }) => real.worstDelay));
  const size = `${viewers.toLocaleString("en")} viewers`;
  return [
    figure(`${size}: server CPU for a delivered update`, cost("real"), "µs"),
    figure(`${size}: the same for a bare send() loop`, cost("bare"), "µs"),
    figure(`${size}: their ratio, median of five`, ratio, "x", 1.4),
    figure(`${size}: worst delay of an update`, delay * 1e3, "ms"),
  ];
}

export default async () => [
  ...(await withScope((scope) => compare(scope, 300))),
  ...(await withScope((scope) => compare(scope, 1000))),
];
