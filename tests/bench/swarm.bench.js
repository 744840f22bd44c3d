// What a frame of 10,000 moving nodes costs Chromium's main thread, against three.js.

import { setTimeout as sleep } from "node:timers/promises";
import { SMALL, launchChromium, newPage } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { startThreeServer } from "./peers/three-server.js";
import { figure, median } from "./support/figures.js";
import { withScope } from "./support/scope.js";
import { repeated, saveScene } from "./support/swarm.js";

const NODES = 10000;
const ROUNDS = 3;
const WARM_UP_FRAMES = 90; // for the compilers of JavaScript and WebAssembly
const ROUND_MS = 2000;

/** Runs in either page. Draw calls still cross to the GPU process, but with one instance: software
 * rendering would take both cores, and leave a few frames a second to measure. */
function countFrames() {
  const { prototype } = WebGL2RenderingContext;
  const draw = prototype.drawElementsInstanced;
  let counted = false;
  globalThis.framesDrawn = 0;
  prototype.drawElementsInstanced = function (mode, count, type, offset, instances) {
    draw.call(this, mode, count, type, offset, 1);
    globalThis.instancesDrawn = instances;
    if (counted) return;
    counted = true;
    globalThis.framesDrawn++;
    queueMicrotask(() => (counted = false));
  };
}

async function millisecondsAFrame(scope, browser, address) {
  const page = await newPage(scope, browser, SMALL);
  await page.addInitScript(countFrames);
  await page.goto(address);
  const warm = ([frames, nodes]) =>
    globalThis.framesDrawn > frames && globalThis.instancesDrawn === nodes;
  await page.waitForFunction(warm, [WARM_UP_FRAMES, NODES], { polling: 100 });

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function read() {
    const frames = await page.evaluate(() => globalThis.framesDrawn);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const ms = (name) => 1e3 * metrics.find((metric) => metric.name === name).value;
    return { frames, all: ms("TaskDuration"), script: ms("ScriptDuration") };
  }
  const before = await read();
  await sleep(ROUND_MS);
  const after = await read();
  const each = (key) => (after[key] - before[key]) / (after.frames - before.frames);
  return { all: each("all"), script: each("script") };
}

export default async function (scope) {
  const server = await startServer(scope, saveScene(repeated(NODES)));
  const three = `${(await startThreeServer(scope, "swarm")).address}?count=${NODES}`;
  const browser = await launchChromium();
  scope.after(() => browser.close());

  const addresses = { ours: server.join, tuned: three, usual: `${three}&usual` };
  const samples = { ours: [], tuned: [], usual: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, address] of Object.entries(addresses))
      samples[side].push(await withScope((visit) => millisecondsAFrame(visit, browser, address)));
  }
  const ms = (side, key = "all") => median(samples[side].map((sample) => sample[key]));
  return [
    figure("10,000 moving nodes: main-thread time a frame", ms("ours"), "ms"),
    figure("The same for three.js's InstancedMesh, moved as usual", ms("usual"), "ms"),
    figure("Their ratio", ms("ours") / ms("usual"), "x", 0.5),
    figure("The same for three.js writing only the translations", ms("tuned"), "ms"),
    figure("Their ratio", ms("ours") / ms("tuned"), "x", 0.5),
    figure("Of our time, Chromium's outside scripts", ms("ours") - ms("ours", "script"), "ms"),
  ];
}
