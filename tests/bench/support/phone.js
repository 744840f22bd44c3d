// What a phone downloads and shows of a model.

import { PHONE, capturePage, openPage } from "../../support/browser.js";
import { coverage } from "../../support/picture.js";
import { startProxy } from "./proxy.js";

const BLOCK = 4; // pixels a side: two CSS pixels, about what the eye tells apart at arm's length
const TOLERANCE = 24; // out of 255

/** Opens the scene with an empty cache. `bytes` is all that came before its first picture. */
export async function visitByPhone(scope, browser, server) {
  const proxy = await startProxy(scope, server);
  const page = await openPage(scope, browser, proxy.join, PHONE);
  const bytes = proxy.all.down;
  await page.evaluate(() => {
    for (const element of globalThis.document.querySelectorAll("main > :not(canvas)"))
      element.style.visibility = "hidden";
  });
  return {
    bytes,
    light: await capturePage(page),
    /** Asks for full detail, and returns that picture. */
    async upgrade() {
      await page.locator("#detail").dispatchEvent("click");
      await page.waitForSelector("html[data-detail=full]", { state: "attached" });
      return capturePage(page);
    },
  };
}

function blockDiffers(a, b, left, top) {
  const sums = [0, 0, 0];
  for (let i = 0; i < BLOCK ** 2; i++) {
    const at = 4 * ((top + Math.floor(i / BLOCK)) * a.width + left + (i % BLOCK));
    for (let part = 0; part < 3; part++) sums[part] += a.data[at + part] - b.data[at + part];
  }
  return sums.some((sum) => Math.abs(sum) > TOLERANCE * BLOCK ** 2);
}

/** The share of the model's area, from 0 to 1, where the two pictures visibly differ. */
export function unlikeness(light, full) {
  let blocks = 0;
  for (let top = 0; top + BLOCK <= full.height; top += BLOCK)
    for (let left = 0; left + BLOCK <= full.width; left += BLOCK)
      blocks += blockDiffers(light, full, left, top);
  return (blocks * BLOCK ** 2) / (coverage(full) * full.width * full.height);
}
