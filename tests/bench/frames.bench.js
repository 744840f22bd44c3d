// A live 1280x720 window on Mesa's software renderer, for each lesson during a drag.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startDesktop } from "../support/desktop.js";
import { scratchFolder, startServer } from "../support/programs.js";
import { figure, median } from "./support/figures.js";
import { startDrag } from "./support/instruments.js";
import { withScope } from "./support/scope.js";

const SIZE = { width: 1280, height: 720 };
const PERIOD_S = 0.5;
const SETTLING_PERIODS = 4;
const MEASURED_PERIODS = 6;

/** Each lesson as it starts, and with the teaching views that cost it most. */
const LESSONS = {
  table: ["matrices", "path"],
  turntable: ["wireframe"],
  mobile: ["tree", "path"],
  lookat: ["frustum", "camera"],
  hat: ["wireframe"],
  keys: ["matrices", "input"],
};

/** Mesa counts the frames, so the viewer has no say in the figure. */
async function frameMs(scope, lesson, views) {
  const desktop = await startDesktop(scope, SIZE);
  const server = await startServer(scope, lesson);
  for (const view of views) await server.command({ type: "show", view, on: true });
  if (views.includes("matrices")) await server.command({ type: "select", step: "previous" });
  await startDrag(scope, server);
  const folder = scratchFolder();
  const env = {
    ...desktop.env,
    LIBGL_ALWAYS_SOFTWARE: "1",
    GALLIUM_HUD: "fps",
    GALLIUM_HUD_VISIBLE: "false",
    GALLIUM_HUD_PERIOD: String(PERIOD_S),
    GALLIUM_HUD_DUMP_DIR: folder,
  };
  const size = ["--size", `${SIZE.width}x${SIZE.height}`];
  const viewer = await desktop.openWindow(server.join, size, { env });
  await sleep(1000 * PERIOD_S * (SETTLING_PERIODS + MEASURED_PERIODS));
  await viewer.stop();
  const rates = readFileSync(join(folder, "fps"), "utf8").trim().split("\n").map(Number);
  return 1000 / median(rates.slice(SETTLING_PERIODS));
}

export default async function () {
  const figures = [];
  for (const [lesson, views] of Object.entries(LESSONS)) {
    const plain = await withScope((scope) => frameMs(scope, lesson, []));
    const taught = await withScope((scope) => frameMs(scope, lesson, views));
    figures.push(figure(`${lesson}: time for a frame`, plain, "ms", 1000 / 60));
    figures.push(figure(`The same with ${views.join(" and ")}`, taught, "ms"));
  }
  return figures;
}
