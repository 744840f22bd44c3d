// Navigation to first picture over a slow link, against a minimal three.js page.

import { PHONE, launchChromium, newPage } from "../support/browser.js";
import { startFaults } from "../support/faults.js";
import { startServer } from "../support/programs.js";
import { startThreeServer } from "./peers/three-server.js";
import { figure, median } from "./support/figures.js";
import { withScope } from "./support/scope.js";

const LINK = { bitsPerSecond: 10e6, delayMs: 5 };
const ROUNDS = 7;
const NO_SHADER_CACHE = ["--disable-gpu-program-cache", "--disable-gpu-shader-disk-cache"];
const FEWEST_COLOURS = 4; // down the middle: the background, the floor, the table and its shadow

/** Runs in either page, knowing nothing of it. After the first frame that draws on the canvas, it
 * reads pixels back, which waits for the drawing to be done. */
function watchForPicture() {
  const { promise, resolve } = Promise.withResolvers();
  globalThis.firstPicture = promise;
  function finish(gl) {
    const issuedMs = performance.now();
    const height = gl.drawingBufferHeight;
    const column = new Uint8Array(4 * height);
    gl.readPixels(gl.drawingBufferWidth >> 1, 0, 1, height, gl.RGBA, gl.UNSIGNED_BYTE, column);
    const drawnMs = performance.now();
    resolve({ issuedMs, drawnMs, colours: new Set(new Uint32Array(column.buffer)).size });
    globalThis.requestAnimationFrame = () => 0; // more frames would only slow the benchmark
  }

  let drawn = false;
  const { prototype } = WebGL2RenderingContext;
  for (const name of Object.keys(prototype).filter((key) => /^draw(Arrays|Elements)/.test(key))) {
    const draw = prototype[name];
    prototype[name] = function (...args) {
      draw.apply(this, args);
      if (drawn || this.getParameter(this.DRAW_FRAMEBUFFER_BINDING)) return;
      drawn = true;
      queueMicrotask(() => finish(this));
    };
  }
}

/** In a fresh profile. Times run from the start of navigation. */
async function timeVisit(scope, browser, address) {
  const page = await newPage(scope, browser, PHONE);
  await page.addInitScript(watchForPicture);
  const slow = await startFaults(scope, { join: address, port: new URL(address).port }, LINK);
  await page.goto(slow.join, { waitUntil: "commit" });
  const picture = await page.waitForFunction(() => globalThis.firstPicture);
  const { colours, ...times } = await picture.jsonValue();
  if (colours < FEWEST_COLOURS) throw new Error(`the first picture of ${address} shows no scene`);
  return times;
}

export default async function (scope) {
  const server = await startServer(scope, "table");
  const three = await startThreeServer(scope, "table");
  const browser = await launchChromium(NO_SHADER_CACHE);
  scope.after(() => browser.close());
  const visit = (address) => withScope((round) => timeVisit(round, browser, address));

  await visit(three.address); // the browser itself is still starting
  const [ours, theirs] = [[], []];
  while (theirs.length < ROUNDS) {
    ours.push(await visit(server.join));
    theirs.push(await visit(three.address));
  }
  const usual = (visits, key) => median(visits.map((times) => times[key]));
  const ratio = (key) => usual(ours, key) / usual(theirs, key);
  return [
    figure("Navigation to first picture at 10 Mbit/s: table", usual(ours, "drawnMs"), "ms", 1000),
    figure("The same for a minimal three.js page", usual(theirs, "drawnMs"), "ms"),
    figure("Their ratio", ratio("drawnMs"), "x", 1),
    // Without a GPU the drawing itself is a large part of either time.
    figure("Their ratio until that frame's calls are issued", ratio("issuedMs"), "x"),
  ];
}
