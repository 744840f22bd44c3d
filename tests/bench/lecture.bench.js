// One lecture on Scenecast, Colyseus and Bun: what it costs the server, and what viewers see.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/programs.js";
import { startBun, startColyseus } from "./peers/servers.js";
import { startPeerWitness } from "./peers/witness.js";
import { LECTURE_NODES } from "./peers/world.js";
import { figure } from "./support/figures.js";
import { startBareCrowd, startCrowd } from "./support/instruments.js";
import { withScope } from "./support/scope.js";
import { repeated, saveScene } from "./support/swarm.js";
import { errorsOf, sceneClockOffset, startWitness } from "./support/truth.js";

const CROWDS = [300, 3000];
const PERIOD_MS = 8000; // one drag and its rest
const WARM_UP_MS = 3000; // for the peers' compilers, and for probes to reach their usual rate

/** The targets are the most that ours may be, as a share of the peer's. */
const AT_20_HZ = { cpu: 1 / 3, bytes: 1 / 50, rss: 1 / 10 };
const PEERS = [
  { name: "Colyseus on Node, 20 Hz", start: startColyseus, on: "Node", hz: 20, ...AT_20_HZ },
  { name: "Colyseus on Bun, 20 Hz", start: startColyseus, on: "Bun", hz: 20, ...AT_20_HZ },
  { name: "Colyseus on Bun, 60 Hz", start: startColyseus, on: "Bun", hz: 60, cpu: 1 / 8 },
  { name: "Bun's publish, 20 Hz", start: startBun, hz: 20, cpu: 1 / 2 },
];

function megabytesOf({ pid }, field) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return (status.match(`${field}:\\s*(\\d+)`)[1] * 1024) / 1e6;
}

const percentOfCore = ({ serverCpu, seconds }) => (100 * serverCpu) / seconds;

async function observe(server, viewers, crowd, sights) {
  await sleep(WARM_UP_MS);
  sights.length = 0;
  const report = await crowd.during(() => sleep(PERIOD_MS));
  return {
    report,
    cpu: percentOfCore(report),
    bytes: report.bytes / report.seconds / viewers,
    rate: report.updates / report.seconds / viewers,
    rss: megabytesOf(server.child, "VmRSS"),
    own: megabytesOf(server.child, "RssAnon"),
    ...errorsOf(sights),
  };
}

async function observeOurs(scope, viewers) {
  const server = await startServer(scope, saveScene(repeated(LECTURE_NODES)));
  const offset = await sceneClockOffset(server);
  const crowd = await startCrowd(scope, server, viewers);
  return observe(server, viewers, crowd, await startWitness(scope, server, offset));
}

async function observePeer(scope, viewers, { start, hz, on }) {
  const server = await start(scope, hz, on);
  const seats = await server.reserve(viewers);
  const crowd = await startCrowd(scope, { ...server, seats }, viewers, "peer");
  return observe(server, viewers, crowd, await startPeerWitness(scope, server));
}

async function bareCpu(scope, viewers, report) {
  const crowd = await startBareCrowd(scope, viewers, report);
  return percentOfCore(await crowd.during(() => sleep(PERIOD_MS / 2)));
}

/** Bytes do not depend on the crowd, and memory is compared for the smaller. */
function figuresOf(side, name, small) {
  const sizes = [
    figure(`${name}: to a viewer`, side.bytes, "B/s"),
    figure(`${name}: server memory`, side.rss, "MB"),
    figure(`${name}: that, less its program and libraries`, side.own, "MB"),
  ];
  return [
    figure(`${name}: server CPU, of a core`, side.cpu, "%"),
    ...(small ? sizes : []),
    figure(`${name}: nodes' error, of the scene's width`, side.nodeError, "%"),
    figure(`${name}: camera's error`, side.cameraError, "degrees"),
  ];
}

async function compare(viewers) {
  const size = `${viewers.toLocaleString("en")} viewers`;
  const small = viewers === CROWDS[0];
  const ours = await withScope((scope) => observeOurs(scope, viewers));
  const bare = await withScope((scope) => bareCpu(scope, viewers, ours.report));
  const figures = [
    ...figuresOf(ours, `${size}, Scenecast`, small),
    figure(`${size}: our CPU against a bare send() loop`, ours.cpu / bare, "x"),
  ];
  for (const peer of PEERS) {
    const theirs = await withScope((scope) => observePeer(scope, viewers, peer));
    const against = (what, key) =>
      figure(`${size}: our ${what} against ${peer.name}`, ours[key] / theirs[key], "x", peer[key]);
    figures.push(
      ...figuresOf(theirs, `${size}, ${peer.name}`, small),
      figure(`${size}, ${peer.name}: updates that it delivers`, theirs.rate, "Hz"),
      against("CPU", "cpu"),
      ...(small && peer.bytes ? [against("bytes", "bytes"), against("memory", "rss")] : []),
    );
  }
  return figures;
}

export default async function () {
  const figures = [];
  for (const viewers of CROWDS) figures.push(...(await compare(viewers)));
  return figures;
}
