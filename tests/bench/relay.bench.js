// What a relay adds: error to a viewer's clock, and time to an update.

import { startRelayed } from "../support/relays.js";
import { figure, median, percentile } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";

const STAY_S = 15;

export default async function (scope) {
  const { join, local } = await startRelayed(scope, "table");
  const [truth, ...samples] = await runInstrument(scope, "clock", local.join, join, STAY_S);
  const errors = samples.map(({ error }) => (Math.abs(error) + truth.uncertainty) * 1e3);
  const changes = await runInstrument(scope, "detour", local.present, join);
  const added = changes.map(({ direct, relayed }) => (relayed - direct) * 1e3);
  const near = changes.map(({ direct }) => direct * 1e3);
  return [
    figure("Clock error through a relay, p99", percentile(errors, 0.99), "ms", 2),
    figure("Time that a relay adds to an update, median", median(added), "ms", 3),
    figure("The same, p99", percentile(added, 0.99), "ms", 3),
    figure("An update with no relay, median", median(near), "ms"),
    figure("The same, p99, which shows how busy the machine is", percentile(near, 0.99), "ms"),
  ];
}
