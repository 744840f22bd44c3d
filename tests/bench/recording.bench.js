// A lecture's recording: its size, and the time to open it, to seek in it and to export it.

import { statSync } from "node:fs";
import { join } from "node:path";
import { run, scratchFolder, startServer } from "../support/programs.js";
import { figure, timed } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";

const MINUTES = 50;
const SEEKS = 500;

async function record(scope, button) {
  const path = join(scratchFolder(), "lecture.rec");
  await runInstrument(scope, "lecture", path, MINUTES, button);
  return path;
}

/** From asking for a time to having the state at that time. */
async function slowestSeekMs(server) {
  await server.command({ type: "clock", paused: true });
  let slowest = 0;
  for (let i = 0; i < SEEKS; i++) {
    const time = Math.random() * 60 * MINUTES;
    const { ms } = await timed(async () => {
      await server.command({ type: "clock", time });
      await server.stateWhere(
        "it is there",
        ({ replay }) => Math.abs(replay.position - time) < 1e-3,
      );
    });
    slowest = Math.max(slowest, ms);
  }
  return slowest;
}

export default async function (scope) {
  const megabytes = (path) => statSync(path).size / 1e6;
  const turning = await record(scope, "left");
  const panning = await record(scope, "right");
  const opening = await timed(() => startServer(scope, "replay", { args: [panning] }));
  const slowest = await slowestSeekMs(opening.result);
  const folder = scratchFolder();
  const exporting = await timed(() => run(scope, "scenecast", ["export", panning, folder]));
  return [
    figure(`${MINUTES} minutes, turning a quarter of the time`, megabytes(turning), "MB", 2),
    figure("The same, panning", megabytes(panning), "MB", 2),
    figure("Starting its replay", opening.ms, "ms"),
    figure(`A seek through HTTP, worst of ${SEEKS}`, slowest, "ms", 50),
    figure("Exporting it", exporting.ms, "ms"),
    figure("Its export's show.bin", megabytes(join(folder, "show.bin")), "MB"),
  ];
}
