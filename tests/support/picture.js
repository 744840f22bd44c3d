// What is on a screen, as pngjs holds it: {width, height, data}, four bytes to a pixel.

import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { until } from "./wait.js";

/** A channel that is off by no more than this, out of 255, counts as the same. */
const TOLERANCE = 8;

/** The plates that text stands on, in both clients. */
export const PLATE = { alert: [255, 209, 102], button: [43, 54, 74], pressed: [140, 194, 255] };

export const decodePicture = (bytes) => PNG.sync.read(bytes);
export const readPicture = (path) => decodePicture(readFileSync(path));

const isNear = (data, at, color, tolerance) =>
  Math.abs(data[at] - color[0]) <= tolerance &&
  Math.abs(data[at + 1] - color[1]) <= tolerance &&
  Math.abs(data[at + 2] - color[2]) <= tolerance;

/** The share of pixels that differ, from 0 to 1. Pictures of different sizes differ wholly. */
export function difference(a, b) {
  if (a.width !== b.width || a.height !== b.height) return 1;
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4)
    if (!isNear(a.data, at, b.data.subarray(at, at + 3), TOLERANCE)) count++;
  return count / (a.width * a.height);
}

/** Whether two screens show the same thing, allowing for their graphics drivers. */
export const alike = (a, b) => difference(a, b) < 0.005;

/** The share of pixels that are not the colour of the top left one. */
export function coverage({ width, height, data }) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (!isNear(data, at, data, TOLERANCE)) count++;
  return count / (width * height);
}

/** The box around the level stretches of a colour, or null. A stray pixel is no stretch. */
export function findPlate({ width, height, data }, color) {
  const STRETCH = 24;
  const box = { left: width, top: height, right: -1, bottom: -1 };
  for (let y = 0; y < height; y++) {
    for (let x = 0, run = 0; x < width; x++) {
      run = isNear(data, 4 * (y * width + x), color, 1) ? run + 1 : 0;
      if (run < STRETCH) continue;
      box.left = Math.min(box.left, x + 1 - run);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x);
      box.bottom = y;
    }
  }
  return box.bottom < 0 ? null : box;
}

/** Takes pictures with `capture` until one passes the test, and returns it. */
export const pictureWhere = (what, capture, test) =>
  until(what, async () => {
    const picture = await capture();
    return (await test(picture)) && picture;
  });
