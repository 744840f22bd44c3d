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

/** A phone that is quicker to draw. */
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 640 }, deviceScaleFactor: 1 };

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

/** The button with exactly this accessible name. */
export const buttonOn = (page, name) => page.getByRole("button", { name, exact: true });

/** Hides or shows a page as switching tabs or locking a phone does, which Chromium will not do to
 * one that is being automated. A hidden page gets no animation frames. */
export const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    const frames = (window.heldFrames ??= { request: requestAnimationFrame, waiting: [] });
    window.requestAnimationFrame = value ? (step) => frames.waiting.push(step) : frames.request;
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    for (const step of frames.waiting.splice(0)) requestAnimationFrame(step);
  }, hidden);

/** Returns a function that sets where fingers are, each as [x, y]. Give it none to lift them. */
export async function fingersOn(page) {
  const devtools = await page.context().newCDPSession(page);
  let count = 0;
  return (...places) => {
    const type = places.length > count ? "touchStart" : places.length ? "touchMove" : "touchEnd";
    const touchPoints = places.map(([x, y], id) => ({ id, x, y }));
    count = places.length;
    return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}

/** The messages on a page's sockets from now on, parsed. Call it before the page loads. */
export function tapSockets(page) {
  const wire = { sent: [], received: [] };
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => wire.sent.push(JSON.parse(payload)));
    socket.on("framereceived", ({ payload }) => wire.received.push(JSON.parse(payload)));
  });
  return wire;
}
