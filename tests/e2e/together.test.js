// Native windows and browsers in one room.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { capturePage, launchChromium, openPage } from "../support/browser.js";
import { WINDOW, screenshot, startDesktop } from "../support/desktop.js";
import { alike, difference, pictureWhere } from "../support/picture.js";
import { startServer } from "../support/programs.js";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

test("whoever presents, in a window or a browser, moves every screen", async (t) => {
  const [server, desktop] = await Promise.all([startServer(t, "table"), startDesktop(t)]);
  await server.command({ type: "clock", time: 4, paused: true });
  const openBare = (fragment) =>
    openPage(t, browser, `${server.join}?overlay=0${fragment}`, { viewport: WINDOW });
  const watchingPage = await openBare("");
  const presentingPage = await openBare(`#key=${server.key}`);
  const watchingWindow = await desktop.openWindow(server.join, ["--no-overlay"]);
  const presentingWindow = await desktop.openWindow(server.present, ["--no-overlay"]);
  await desktop.xdotool("windowmove", watchingWindow.id, 0, 0);
  await desktop.xdotool("windowmove", "--sync", presentingWindow.id, WINDOW.width, WINDOW.height);
  const screens = {
    "the watching page": () => capturePage(watchingPage),
    "the presenting page": () => capturePage(presentingPage),
    "the watching window": watchingWindow.capture,
    "the presenting window": presentingWindow.capture,
  };

  const { camera: start } = await server.state();
  let shown = await screenshot(t, server.join, WINDOW);
  async function allFollow(what, holds) {
    await server.stateWhere(what, holds);
    const earlier = shown;
    shown = await screenshot(t, server.join, WINDOW);
    assert.ok(difference(earlier, shown) > 0.05, `it shows when ${what}`);
    for (const [name, capture] of Object.entries(screens))
      await pictureWhere(`${name} follows`, capture, (seen) => alike(seen, shown));
  }

  await presentingWindow.drag(50, 0);
  await allFollow("the window drags", ({ camera }) => Math.round(camera.theta - start.theta) === 45);

  await presentingPage.mouse.move(200, 100);
  await presentingPage.mouse.down();
  await presentingPage.mouse.move(200, 130, { steps: 3 });
  await presentingPage.mouse.up();
  await allFollow("the page drags", ({ camera }) => Math.round(camera.phi - start.phi) === 27);

  await desktop.xdotool("key", "ctrl+2");
  await allFollow("the window switches lesson", ({ scene }) => scene === "hat");
});
