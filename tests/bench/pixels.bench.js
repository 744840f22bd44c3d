// The native client's picture against Chromium's, paused at the same moment.

import { join } from "node:path";
import { PROJECTOR, launchChromium, openPage } from "../support/browser.js";
import { coverage, decodePicture, difference, readPicture } from "../support/picture.js";
import { run, scratchFolder, startServer } from "../support/programs.js";
import { figure } from "./support/figures.js";

async function nativePicture(scope, link) {
  const { width, height } = PROJECTOR.viewport;
  const path = join(scratchFolder(), "native.png");
  const args = [link, "--size", `${width}x${height}`, "--no-overlay", "--screenshot", path];
  const { code, stderr } = await run(scope, "scenecast-view", args);
  if (code !== 0) throw new Error(stderr);
  return readPicture(path);
}

export default async function (scope) {
  const server = await startServer(scope, "table");
  await server.command({ type: "clock", time: 4.25, paused: true });
  const native = await nativePicture(scope, server.join);
  if (coverage(native) === 0) throw new Error("the native picture is blank");

  const browser = await launchChromium();
  scope.after(() => browser.close());
  const page = await openPage(scope, browser, `${server.join}?overlay=0`, PROJECTOR);
  const share = difference(native, decodePicture(await page.screenshot()));
  return [figure("Native against Chromium: pixels off by over 8/255", share * 100, "%", 0.5)];
}
