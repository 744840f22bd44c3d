// How far real viewers' estimates are from the server's clock.

import { startServer } from "../support/programs.js";
import { figure, percentile } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";
import { startProxy } from "./support/proxy.js";

const STAY_S = 15;
const SETTLED_S = 2;

const jitteryDelayMs = () => 20 + 15 * (2 * Math.random() - 1);

async function measure(scope, server, link) {
  const [truth, ...samples] = await runInstrument(scope, "clock", server.join, link, STAY_S);
  /** In milliseconds, with the doubt about the true clock counted against the viewers. */
  return (fromAge) => {
    const errors = samples.filter(({ age }) => age >= fromAge).map(({ error }) => Math.abs(error));
    return (percentile(errors, 0.99) + truth.uncertainty) * 1e3;
  };
}

export default async function (scope) {
  const server = await startServer(scope, "table");
  const proxy = await startProxy(scope, server, jitteryDelayMs);
  const direct = await measure(scope, server, server.join);
  const delayed = await measure(scope, server, proxy.join);
  return [
    figure("Error on loopback, p99 from the first picture", direct(0), "ms", 1),
    figure("Error under 20 ± 15 ms each way, p99 from the first picture", delayed(0), "ms", 5),
    figure(`The same, from ${SETTLED_S} s after the first picture`, delayed(SETTLED_S), "ms", 5),
  ];
}
