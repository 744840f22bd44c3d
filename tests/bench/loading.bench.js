// What loading a million triangles holds up: a crowd's live updates, and a client's own frames.

import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, launchChromium, newPage } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { download, findGeometry } from "./support/downloads.js";
import { figure } from "./support/figures.js";
import { LIFETIME_S, runInstrument, startCrowd, startDrag } from "./support/instruments.js";
import { scanModel } from "./support/models.js";
import { withScope } from "./support/scope.js";

const VIEWERS = 300;
const WINDOW_MS = 1000; // at least, so that a quick fetch still spans many updates

async function crowdFigures(scope, server) {
  const [full, light] = await findGeometry(scope, server);
  const crowd = await startCrowd(scope, server, VIEWERS);
  await startDrag(scope, server);
  const quiet = await crowd.during(() => sleep(WINDOW_MS));
  const figures = [
    figure(`${VIEWERS} viewers: worst delay with no downloads`, quiet.worstDelay * 1e3, "ms"),
  ];
  for (const [what, version] of Object.entries({ "the light version": light, "full detail": full })) {
    const { worstDelay, worstGap } = await crowd.during(async () => {
      const fetches = Array.from({ length: VIEWERS }, () => download(version));
      const [shares] = await Promise.all([Promise.all(fetches), sleep(WINDOW_MS)]);
      if (shares.some((share) => share !== 1)) throw new Error("a download was cut short");
    });
    // A server too busy to read the drag shows in the gaps, and not in the delays.
    const added = Math.max(0, worstDelay - quiet.worstDelay, worstGap - quiet.worstGap);
    figures.push(figure(`Added to that while all fetch ${what}`, added * 1e3, "ms", 20));
  }
  return figures;
}

/** Runs in the page. Without a GPU, drawing would hide every other cost. */
function timeFramesWithoutDrawing() {
  globalThis.WebGL2RenderingContext.prototype.drawElementsInstanced = () => {};
  let previous;
  globalThis.longestGap = 0;
  (function frame() {
    const now = performance.now();
    globalThis.longestGap = Math.max(globalThis.longestGap, now - (previous ?? now));
    previous = now;
    globalThis.requestAnimationFrame(frame);
  })();
}

async function browserGapMs(scope, server) {
  const browser = await launchChromium();
  scope.after(() => browser.close());
  const page = await newPage(scope, browser, { ...PHONE, deviceScaleFactor: 1 });
  await page.addInitScript(timeFramesWithoutDrawing);
  await page.goto(server.join);
  await page.waitForSelector("#detail");
  await sleep(WINDOW_MS); // for the shaders to be compiled
  await page.evaluate(() => {
    globalThis.longestGap = 0;
    globalThis.document.getElementById("detail").click();
  });
  await page.waitForSelector("html[data-detail=full]", { state: "attached" });
  await sleep(WINDOW_MS);
  return page.evaluate(() => globalThis.longestGap);
}

export default async function (scope) {
  const server = await startServer(scope, scanModel(1e6));
  const [, { longestStep }] = await runInstrument(scope, "load", server.join, LIFETIME_S);
  const gap = await withScope((visit) => browserGapMs(visit, server));
  return [
    ...(await crowdFigures(scope, server)),
    figure("Native core: longest step while loading", longestStep * 1e3, "ms"),
    figure("Chromium: longest frame while loading, of 16.7 ms", gap, "ms"),
  ];
}
