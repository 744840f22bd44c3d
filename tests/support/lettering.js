// Reads the teaching views' text from a page.

import assert from "node:assert/strict";
import { until } from "./wait.js";

/** All from one frame, which a locator would not promise. */
export const readLettering = (page) =>
  page.evaluate(() => [...document.querySelectorAll("#lettering text")].map((e) => e.textContent));

/** Waits until the pieces of text pass a test, or include one, and returns them. */
export const letteringWhere = (page, test) =>
  until(`the lettering has ${test}`, async () => {
    const texts = await readLettering(page);
    return (typeof test === "string" ? texts.includes(test) : test(texts)) && texts;
  });

const LABELS = {
  parent: "parent",
  local: "× local",
  world: "= world",
  view: "view",
  projection: "projection",
};

function isRounded(text, value) {
  const [digits, exponent = 0] = text.split("e");
  const decimals = digits.split(".")[1]?.length ?? 0;
  return Math.abs(Number(text) - value) <= 0.502 * 10 ** (exponent - decimals);
}

/** Waits until a page shows these matrices of api/state, right to their last digits. */
export const showsMatrices = (page, server, names) =>
  until(`the page shows the reported ${names}`, async () => {
    const [texts, { matrices }] = [await readLettering(page), await server.state()];
    return names.every((name) => {
      const first = texts.lastIndexOf(LABELS[name]) + 1;
      const shown = (i) => texts[first + 4 * (i % 4) + (i >> 2)];
      return first > 0 && matrices[name].every((value, i) => isRounded(shown(i), value));
    });
  });

/** Once the page has drawn what it knows, checks where the browser has really put each piece. */
export async function assertLegible(page, leastSize, situation) {
  const { pieces, others, screen } = await page.evaluate(async () => {
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
    const boxOf = (element) => element.getBoundingClientRect().toJSON();
    const pieceOf = (element) => {
      const { a, d, e, f } = element.getScreenCTM();
      const [size, baseline] = ["font-size", "y"].map((name) => element.getAttribute(name));
      const start = element.getStartPositionOfChar(0).x;
      const { x, width } = element.getBBox();
      // A font's own box is taller than its line, and a glyph's ink may lean out of its cell.
      const length = Math.min(width, element.textLength.baseVal.value);
      const left = e + a * (start < x + width / 2 ? start : x);
      const [top, bottom] = [-0.8, 0.15].map((reach) => f + d * (Number(baseline) + reach * size));
      const right = left + a * length;
      return { text: element.textContent, size: d * size, left, right, top, bottom };
    };
    return {
      pieces: [...document.querySelectorAll("#lettering text")].map(pieceOf),
      others: [...document.querySelectorAll("#upper p, #lower p, #lower button")]
        .filter((element) => element.textContent)
        .map((element) => ({ text: element.textContent, ...boxOf(element) })),
      screen: boxOf(document.querySelector("main")),
    };
  });
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  pieces.forEach((piece, index) => {
    const what = `${situation}: "${piece.text}"`;
    assert.ok(piece.size >= leastSize, `${what} is ${piece.size} px`);
    assert.ok(piece.left >= screen.left && piece.right <= screen.right, `${what} is cut off`);
    assert.ok(piece.top >= screen.top && piece.bottom <= screen.bottom, `${what} is cut off`);
    for (const other of [...pieces.slice(0, index), ...others])
      assert.ok(!overlap(piece, other), `${what} overlaps "${other.text}"`);
  });
}
