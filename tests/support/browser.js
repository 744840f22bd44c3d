import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { decodePicture } from "./picture.js";
import { until } from "./wait.js";

export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
/** Quick to draw without a graphics card. */
export const SMALL = { viewport: { width: 400, height: 300 } };
export const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** Starts the Chromium on PATH, or $CHROMIUM. It can reach loopback alone, also as hall.test. */
export function launchChromium(args = []) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP hall.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...args,
    ],
  });
}

/** An empty page in a fresh profile. */
export async function newPage(t, browser, device = {}) {
  const context = await browser.newContext(device);
  t.after(() => context.close());
  return context.newPage();
}

/** Waits until the page is "connecting", "live" or "reconnecting". */
export const reachState = (page, state) =>
  page.waitForSelector(`html[data-state=${state}]`, { state: "attached" });

/** Opens a link in a fresh profile, and waits until the scene is drawn. */
export async function openPage(t, browser, link, device = {}) {
  const page = await newPage(t, browser, device);
  await page.goto(link);
  await reachState(page, "live");
  return page;
}

/** What the page shows. */
export const capturePage = async (page) => decodePicture(await page.screenshot());

/** Waits until the first element that a selector finds has this text, or matches this pattern. */
export const showsText = (page, selector, expected) =>
  until(`${selector} shows "${expected}"`, async () => {
    const text = await page.locator(selector).first().textContent();
    return expected instanceof RegExp ? expected.test(text) : text === expected;
  });
