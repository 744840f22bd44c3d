// How closely real tiles agree during a drag, when one is 10 ms farther away in each direction.

import { startServer } from "../support/programs.js";
import { figure, percentile } from "./support/figures.js";
import { runInstrument, startDrag } from "./support/instruments.js";
import { startProxy } from "./support/proxy.js";

const WATCH_S = 15;

export default async function (scope) {
  const server = await startServer(scope, "table");
  const far = await startProxy(scope, server, () => 10);
  await startDrag(scope, server);
  const samples = await runInstrument(scope, "tiles", server.join, far.join, WATCH_S);
  const p99 = (name) =>
    percentile(
      samples.map((sample) => Math.abs(sample[name])),
      0.99,
    );
  return [
    figure("Two tiles' clocks, one 10 ms farther: difference, p99", p99("clock") * 1e3, "ms", 1),
    figure("Their cameras for the same server time, p99", p99("theta"), "degrees", 0.001),
  ];
}
