// The largest crowd on one core, during a drag that never stops.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/programs.js";
import { figure, figureAtLeast } from "./support/figures.js";
import { startCrowd, startDrag } from "./support/instruments.js";

const VIEWERS = 10000;
const WARM_UP_MS = 2000;
const WINDOW_MS = 10000;

/** The first and the last of the cores that we may use. */
function outerCores() {
  const [, list] = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\S+)/);
  const cores = list.split(/[-,]/);
  return [cores[0], cores.at(-1)];
}

const confine = ({ pid }, core) =>
  execFileSync("taskset", ["--all-tasks", "--cpu-list", "--pid", core, String(pid)]);

export default async function (scope) {
  const server = await startServer(scope, "table");
  const crowd = await startCrowd(scope, server, VIEWERS);
  const cores = outerCores();
  confine(server.child, cores[0]);
  confine(crowd.child, cores[1]); // or Linux wakes it on the server's core
  await startDrag(scope, server);
  await sleep(WARM_UP_MS);
  const report = await crowd.during(() => sleep(WINDOW_MS));
  const { fewestUpdates, seconds, serverCpu, worstGap } = report;
  const size = `${VIEWERS.toLocaleString("en")} viewers on one core`;
  return [
    figureAtLeast(`${size}: the fewest updates that any gets`, fewestUpdates / seconds, "Hz", 10),
    figure(`${size}: longest wait for an update`, worstGap * 1e3, "ms"),
    figure(`${size}: share of that core`, (100 * serverCpu) / seconds, "%"),
  ];
}
