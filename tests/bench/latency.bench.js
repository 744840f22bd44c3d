// From a presenter's pointer to the evaluated camera, on a display and on the presenter's screen.

import { startServer } from "../support/programs.js";
import { figure, median, percentile } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";

export default async function (scope) {
  const server = await startServer(scope, "table");
  const moves = await runInstrument(scope, "latency", server.present, server.join);
  const delays = moves.map(({ delay }) => delay * 1e3);
  const late = moves.filter(({ sameFrame }) => !sameFrame).length;
  return [
    figure("Input to a display's pose, median", median(delays), "ms", 40),
    figure("Input to a display's pose, p99", percentile(delays, 0.99), "ms", 40),
    figure(`Moves, of ${moves.length}, that miss the dragger's same frame`, late, "", 0),
  ];
}
