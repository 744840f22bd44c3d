// Both clients draw the same picture, and the picture is of the scene.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { capturePage, launchChromium, newPage, reachState } from "../support/browser.js";
import { screenshot } from "../support/desktop.js";
import { alike, coverage, difference, pictureWhere } from "../support/picture.js";
import { ROOT, scratchFolder, startServerAt } from "../support/programs.js";

/** Small, which is the harder case: it is at edges that drivers differ. */
const SIZE = { width: 640, height: 360 };
const LESSONS = ["table", "turntable", "mobile", "lookat", "hat", "keys"];
const GALLERY = join(ROOT, "tests/e2e/scenes/gallery.json");

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const pausedServer = (t, scene) => startServerAt(t, scene, 4.25);

/** Also gathers what the page logs, which is where WebGL reports a wrong call. */
async function openScene(t, server) {
  const page = await newPage(t, browser, { viewport: SIZE });
  const complaints = [];
  page.on(
    "console",
    (message) => /INVALID_/.test(message.text()) && complaints.push(message.text()),
  );
  await page.goto(`${server.join}?overlay=0`);
  await reachState(page, "live");
  return { page, complaints };
}

for (const scene of [...LESSONS, GALLERY]) {
  const name = scene === GALLERY ? "every shape and look" : scene;
  test(`native and Chromium agree on ${name}`, async (t) => {
    const server = await pausedServer(t, scene);
    const native = await screenshot(t, server.join, SIZE);
    const { page, complaints } = await openScene(t, server);
    const off = difference(native, await capturePage(page));
    t.diagnostic(`${(100 * off).toFixed(3)}% of pixels differ`);
    assert.ok(coverage(native) > 0.02, "the picture is not empty");
    assert.ok(off < 0.005);
    assert.deepEqual(complaints, []);
  });
}

test("a page that follows changes shows what a newcomer sees", async (t) => {
  const server = await pausedServer(t, GALLERY);
  const { page, complaints } = await openScene(t, server);
  for (const change of [
    { type: "clock", time: 6 },
    { type: "set", name: "gap", value: 0 },
    { type: "set", name: "camera.theta", value: 250 },
    { type: "set", name: "camera.projection", value: "orthographic" },
    { type: "lesson", name: "keys" },
  ]) {
    const earlier = await capturePage(page);
    await server.command(change);
    const fresh = await screenshot(t, server.join, SIZE);
    assert.ok(!alike(earlier, fresh), `${JSON.stringify(change)} shows`);
    await pictureWhere(
      "the page follows",
      () => capturePage(page),
      (seen) => alike(seen, fresh),
    );
  }
  assert.deepEqual(complaints, []);
});

/** Draws nodes from the front, on black. */
async function draw(t, nodes) {
  const path = join(scratchFolder(), "scene.json");
  const camera = { target: [0, 0, 0], distance: 4, theta: 90, phi: 0 };
  const light = { from: [0, 0.3, 1], shadows: false };
  writeFileSync(path, JSON.stringify({ camera, light, background: "black", nodes }));
  const server = await pausedServer(t, path);
  return screenshot(t, server.join, { width: 160, height: 120 });
}

function centreOf({ width, height, data }) {
  const at = 4 * (width * (height / 2) + width / 2);
  return [...data.subarray(at, at + 4)];
}

test("a mirrored shape shows its outside, lit as usual", async (t) => {
  const plain = await draw(t, [{ shape: "sphere", scale: 2 }]);
  const mirrored = await draw(t, [{ shape: "sphere", scale: [-2, 2, 2] }]);
  assert.ok(coverage(plain) > 0.1);
  assert.ok(alike(plain, mirrored));
});

test("lines keep their width on a surface that they lie on", async (t) => {
  const grid = { shape: "grid", rotation: [25, 0, 0], size: 3, steps: 4, color: "white" };
  const floor = { shape: "plane", rotation: [25, 0, 0], size: 3.5, color: "black" };
  const alone = await draw(t, [grid]);
  assert.ok(coverage(alone) > 0.03);
  assert.ok(alike(alone, await draw(t, [grid, floor])));
});

test("translucent shapes blend far to near, whatever their order in the file", async (t) => {
  const near = { shape: "box", position: [0, 0, 1], color: "red", opacity: 0.4 };
  const far = { shape: "box", position: [0, 0, -1], color: "blue", opacity: 0.4 };
  const picture = await draw(t, [near, far]);
  const [red, , blue, alpha] = centreOf(picture);
  assert.ok(red > blue && blue > 30, `red ${red} lies over blue ${blue}`);
  assert.equal(alpha, 255);
  assert.ok(alike(picture, await draw(t, [far, near])));
});

test("what is hidden or has no finite place leaves the rest untouched", async (t) => {
  const kept = { shape: "torus", rotation: [90, 0, 0], size: 2 };
  const troubled = await draw(t, [
    { shape: "box", visible: "t < 1", children: [{ shape: "sphere", size: 3 }] },
    { shape: "torus", position: ["1/(t - 4.25)", 0, 0] },
    { shape: "box", scale: "sqrt(1 - t)" },
    { shape: "curve", point: ["u", "sqrt(1 - t)", 0] },
    { shape: "arrow", to: ["t - 4.25", 0, 0] },
    kept,
  ]);
  assert.ok(coverage(troubled) > 0.05);
  assert.equal(difference(troubled, await draw(t, [kept])), 0);
});
