// What a relayed audience costs the server, NATS and the relay, while the presenter drags.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startNats } from "../support/nats.js";
import { freePort, startBehind, startRelay } from "../support/relays.js";
import { figure, median } from "./support/figures.js";
import { startCrowd, startDrag } from "./support/instruments.js";

const SIZES = [10, 500, 5000];
const ROUNDS = 3;
const ROUND_MS = 4000;
const WARM_UP_MS = 1000;

/** Over all of its threads. */
function cpuSeconds({ child }) {
  const folder = `/proc/${child.pid}/task`;
  const of = (thread) => parseInt(readFileSync(`${folder}/${thread}/schedstat`, "utf8"));
  return readdirSync(folder).reduce((sum, thread) => sum + of(thread), 0) / 1e9;
}

const residentBytes = ({ child }) =>
  readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] * 1024;

/** The payloads that NATS has had from the server, and given it. */
async function natsBytes(monitor) {
  const { connections } = await (await fetch(`http://127.0.0.1:${monitor}/connz?subs=1`)).json();
  const own = connections.find((each) => each.subscriptions_list[0].endsWith(".up"));
  return own.in_bytes + own.out_bytes;
}

/** Returns a function that measures it. */
async function startRoom(scope, viewers) {
  const monitor = await freePort();
  const nats = await startNats(scope, { config: `http: "127.0.0.1:${monitor}"` });
  const relay = await startRelay(scope, nats);
  const server = await startBehind(scope, "table", nats, relay);
  const emptyBytes = residentBytes(relay);
  const crowd = await startCrowd(scope, { join: server.join, child: relay.child }, viewers);
  await startDrag(scope, server.local);

  const count = async () => [cpuSeconds(server), cpuSeconds(nats), await natsBytes(monitor)];
  async function sample() {
    const before = await count();
    const { seconds, serverCpu, updates, updateBytes } = await crowd.during(() => sleep(ROUND_MS));
    const [own, bus, bytes] = (await count()).map((value, i) => (value - before[i]) / seconds);
    const [rate, sent] = [updates, updateBytes].map((total) => total / seconds / viewers);
    return { own, bus, bytes, relayCpu: serverCpu / seconds, rate, sent };
  }
  return async () => {
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await sample());
    const medians = Object.keys(rounds[0]).map((key) => [key, median(rounds.map((r) => r[key]))]);
    return { ...Object.fromEntries(medians), viewers, emptyBytes, fullBytes: residentBytes(relay) };
  };
}

export default async function (scope) {
  // Side by side, since a crowd on the same machine slows every process, whoever it is watching.
  const rooms = [];
  for (const size of SIZES) rooms.push(await startRoom(scope, size));
  await sleep(WARM_UP_MS);
  const results = await Promise.all(rooms.map((measure) => measure()));
  const [least, most] = [results[0], results.at(-1)];
  const forEach = (what, unit, pick) =>
    results.map((r) => figure(`${what}, ${r.viewers.toLocaleString("en")} viewers`, pick(r), unit));
  return [
    ...forEach("Server's share of a core", "%", ({ own }) => own * 100),
    figure("The largest over the smallest", most.own / least.own, "x", 1.25),
    ...forEach("Server's NATS payloads, both ways", "kB/s", ({ bytes }) => bytes / 1e3),
    figure("The largest over the smallest", most.bytes / least.bytes, "x", 1.05),
    ...forEach("Relay's share of a core", "%", ({ relayCpu }) => relayCpu * 100),
    ...forEach("Updates to a viewer", "a second", ({ rate }) => rate),
    ...forEach("Sent to a viewer", "B/s", ({ sent }) => sent),
    figure("NATS's share of a core, with the most viewers", most.bus * 100, "%"),
    figure("Relay's memory with no viewers", most.emptyBytes / 1e6, "MB"),
    figure("And for each viewer", (most.fullBytes - most.emptyBytes) / most.viewers / 1e3, "kB"),
  ];
}
