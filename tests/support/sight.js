// Finds things in a picture, as someone in the hall would.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { scratchFolder } from "./programs.js";

/** The text of the QR code in a picture, or "". */
export function scanQr(picture) {
  const path = join(scratchFolder(), "qr.png");
  writeFileSync(path, PNG.sync.write(picture));
  const flags = ["--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable"];
  const { error, stdout } = spawnSync("zbarimg", [...flags, path], { encoding: "utf8" });
  if (error) throw error;
  return stdout.trim();
}

/** The middle and half the width of the box around the pixels that pass `test(r, g, b)`, or null. */
export function findPatch({ width, height, data }, test) {
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (!test(data[at], data[at + 1], data[at + 2])) continue;
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [top, bottom] = [Math.min(top, y), y];
    }
  }
  if (bottom < 0) return null;
  return { x: (left + right) / 2, y: (top + bottom) / 2, radius: (right - left) / 2 };
}
