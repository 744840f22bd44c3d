import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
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

/** Opens a link in a fresh profile, and waits until the scene is drawn. */
export async function openPage(t, browser, link, device = {}) {
  const context = await browser.newContext(device);
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(link);
  await page.waitForSelector("html[data-state=live]", { state: "attached" });
  return page;
}
