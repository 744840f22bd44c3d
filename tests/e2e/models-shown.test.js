// Models reach both clients, and look right there.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  SMALL,
  capturePage,
  launchChromium,
  newPage,
  openPage,
  showsText,
} from "../support/browser.js";
import { screenshot } from "../support/desktop.js";
import { startGate } from "../support/gate.js";
import { alike, coverage, difference, pictureWhere } from "../support/picture.js";
import { startServer } from "../support/programs.js";
import {
  MODE,
  NEEDS_SAMPLES,
  SAMPLES,
  ball,
  boulder,
  flag,
  glb,
  paint,
  png,
  postFile,
  save,
  tile,
} from "../support/specimens.js";
import { until } from "../support/wait.js";

const SIZE = SMALL.viewport;
const SMALL_PHONE = { viewport: { width: 320, height: 480 }, isMobile: true, hasTouch: true };
const BOULDER = boulder();

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const isGeometry = (url) => url.endsWith(".geometry");
const reachDetail = (page, detail) =>
  page.waitForSelector(`html[data-detail=${detail}]`, { state: "attached" });

async function openDisplay(t, server) {
  const page = await openPage(t, browser, `${server.join}?display&overlay=0`, SMALL);
  await reachDetail(page, "full");
  return page;
}

/** Returns the picture that both clients draw. `leeway` is the share of pixels that may differ. */
async function drawnByBoth(t, scene, leeway = 0.005) {
  const server = await startServer(t, scene);
  await server.command({ type: "clock", time: 0.4, paused: true });
  const [native, page] = await Promise.all([
    screenshot(t, server.join, SIZE),
    openDisplay(t, server),
  ]);
  const off = difference(native, await capturePage(page));
  assert.ok(coverage(native) > 0.02, "the picture is not empty");
  assert.ok(off < leeway, `${(100 * off).toFixed(2)}% of pixels differ`);
  return native;
}

/** A scene that looks down -z at a model, 50 pixels to the unit, lit from the right and above. */
function faceOn(model, name = "model.glb") {
  const size = SIZE.height / 50;
  const scene = {
    camera: { projection: "orthographic", size, theta: 90, phi: 0, target: [0, 0, 0] },
    light: { from: [1, 1, 1] },
    nodes: [{ model: name }],
  };
  return save("scene.json", JSON.stringify(scene), dirname(save(name, model)));
}

/** At a place in such a scene. */
function colorAt({ width, height, data }, x, y) {
  const at = 4 * (Math.round(height / 2 - 50 * y) * width + Math.round(width / 2 + 50 * x));
  return [...data.subarray(at, at + 3)];
}
const levelAt = (picture, x, y) => colorAt(picture, x, y)[1];

for (const file of [
  "AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb",
  "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf",
  "Box With Spaces/glTF/Box With Spaces.gltf",
  "BoxVertexColors/glTF-Embedded/BoxVertexColors.gltf",
  "CesiumMilkTruck/glTF-Draco/CesiumMilkTruck.gltf",
  "Fox/glTF-Binary/Fox.glb",
  "InterpolationTest/glTF-Binary/InterpolationTest.glb",
  "MeshPrimitiveModes/glTF-Embedded/MeshPrimitiveModes.gltf",
  "NegativeScaleTest/glTF-Binary/NegativeScaleTest.glb",
  "OrientationTest/glTF-Binary/OrientationTest.glb",
  "SimpleInstancing/glTF-Binary/SimpleInstancing.glb",
  "TextureCoordinateTest/glTF-Binary/TextureCoordinateTest.glb",
]) {
  // Drivers differ at edges, and at this size the instanced cubes are little else.
  const leeway = file.startsWith("SimpleInstancing") ? 0.015 : undefined;
  test(`native and Chromium agree on ${file.split("/")[0]}`, NEEDS_SAMPLES, async (t) => {
    await drawnByBoth(t, join(SAMPLES, file), leeway);
  });
}

test("a normal map's bump is lit from the light's side, mirrored or not", async (t) => {
  const dome = png(64, (u, v) => [u, 1 - v, 0.9]);
  const bumpy = { normalTexture: { index: 0 }, doubleSided: true };
  const material = paint([0.5, 0.5, 0.5, 1], {}, bumpy);
  const flipped = { ...tile(), TEXCOORD_0: [1, 0, 0, 0, 1, 1, 0, 1] };
  const parts = [
    { mesh: tile(), material, translation: [-3, 0, 0] },
    { mesh: tile(), material, translation: [-1, 0, 0], scale: [-1, 1, 1] },
    { mesh: flipped, material, translation: [1, 0, 0] },
    { mesh: tile(), material, translation: [3, 0, 0], rotation: [0, 1, 0, 0] },
  ];
  const picture = await drawnByBoth(t, faceOn(glb(parts, [dome])));
  const slopes = parts.map(({ translation: [x] }) => [
    Math.sign(levelAt(picture, x + 0.3, 0) - levelAt(picture, x - 0.3, 0)),
    Math.sign(levelAt(picture, x, 0.3) - levelAt(picture, x, -0.3)),
  ]);
  assert.deepEqual(slopes.slice(0, 3).flat(), [1, 1, 1, 1, 1, 1]);
  assert.deepEqual(slopes[3], [-1, -1], "from behind, a bump is a dent");
});

test("what is drawn casts a shadow, and what is not casts none", async (t) => {
  const holed = png(64, (u, v) => [1, 0, 0, Math.hypot(u - 0.5, v - 0.5) < 0.25 ? 0 : 1]);
  const textured = (alphaMode) =>
    paint([1, 1, 1, 1], { baseColorTexture: { index: 0 } }, { alphaMode });
  const casters = {
    opaque: [{ material: textured("OPAQUE") }, ["dark", "dark"]],
    masked: [{ material: textured("MASK") }, ["lit", "dark"]],
    blended: [{ material: textured("BLEND") }, ["lit", "dark"]],
    glass: [{ material: paint([1, 1, 1, 0.2], {}, { alphaMode: "BLEND" }) }, ["lit", "lit"]],
    averted: [{ material: paint([1, 1, 1, 1]), rotation: [0, 1, 0, 0] }, ["lit", "lit"]],
  };
  const xOf = (i) => 1.2 * i - 2.4;
  const parts = Object.values(casters).map(([node], i) => ({
    ...node,
    mesh: tile(),
    translation: [xOf(i) + 1.2, 1.2, 1.2],
  }));
  const wall = { mesh: tile(), material: paint([0.5, 0.5, 0.5, 1]), scale: [8, 4, 1] };
  const picture = await drawnByBoth(t, faceOn(glb([wall, ...parts], [holed])));
  const shade = (x) => (levelAt(picture, x, 0) < levelAt(picture, x, -1) - 15 ? "dark" : "lit");
  for (const [i, [name, [, middleAndRim]]] of Object.entries(casters).entries())
    assert.deepEqual([shade(xOf(i)), shade(xOf(i) + 0.38)], middleAndRim, name);
});

test("emission needs no light, and metal mirrors the sky", async (t) => {
  const glowing = paint([0, 0, 0, 1], {}, { emissiveFactor: [0, 1, 0] });
  const chrome = paint([0.8, 0.8, 0.8, 1], { metallicFactor: 1, roughnessFactor: 0 });
  const parts = [
    { mesh: ball(32), material: glowing, translation: [-1.5, 0, 0] },
    { mesh: ball(32), material: chrome, translation: [1.5, 0, 0] },
  ];
  const picture = await drawnByBoth(t, faceOn(glb(parts)));
  assert.equal(levelAt(picture, -2, -0.5), 255);
  assert.ok(levelAt(picture, 1, 0.3) > levelAt(picture, 1, -0.3) + 60);
});

test("made normals keep a sharp edge sharp, and smooth a gentle one", async (t) => {
  /** How much the shade changes down the lit slope of a roof. */
  async function shadingOfRoof(height) {
    const corners = [-2, 0, 2].flatMap((x) => [-1, 1].map((y) => `v ${x} ${y} ${x ? 0 : height}`));
    const roof = [...corners, "f 1 3 4 2", "f 3 5 6 4", ""].join("\n");
    const server = await startServer(t, faceOn(roof, "roof.obj"));
    const picture = await screenshot(t, server.join, SIZE);
    return Math.abs(levelAt(picture, 0.2, 0) - levelAt(picture, 1.8, 0));
  }
  assert.ok((await shadingOfRoof(2)) <= 1);
  assert.ok((await shadingOfRoof(0.4)) >= 4);
});

test("a model looks the same whatever its size and place", async (t) => {
  const shot = async (part) =>
    screenshot(t, (await startServer(t, save("ball.glb", glb([part])))).join, SIZE);
  const plain = await shot({ mesh: ball(32) });
  assert.ok(coverage(plain) > 0.2);
  const tiny = ball(32, { place: (point) => point.map((value) => value * 1e-6) });
  assert.ok(alike(plain, await shot({ mesh: tiny })), "tiny");
  assert.ok(alike(plain, await shot({ mesh: ball(32), translation: [4e5, 100, 5e6] })), "far");
});

test("both clients draw a point cloud", async (t) => {
  const { POSITION } = ball(100);
  const cloud = { POSITION, COLOR_0: POSITION.map(Math.abs) };
  await drawnByBoth(t, save("cloud.glb", glb([{ mesh: cloud, mode: MODE.points }])));
});

test("textures are upright, and come back after the GL context is lost", async (t) => {
  const page = await openDisplay(t, await startServer(t, faceOn(flag())));
  const first = await capturePage(page);
  const [top, bottom] = [colorAt(first, 0, 0.25), colorAt(first, 0, -0.25)];
  assert.ok(top[0] > top[2] + 80 && bottom[2] > bottom[0] + 80, "red is above blue");

  const switches = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  const capture = () => capturePage(page);
  await switches.evaluate((extension) => extension.loseContext());
  await pictureWhere("the picture is lost", capture, (picture) => !alike(picture, first));
  await switches.evaluate((extension) => extension.restoreContext());
  await pictureWhere("the picture is back", capture, (picture) => alike(picture, first));
});

test("a phone gets the light version, and full detail when it asks", async (t) => {
  const server = await startServer(t, save("boulder.glb", BOULDER));
  const page = await newPage(t, browser, SMALL_PHONE);
  const sizes = [];
  page.on("response", (response) => sizes.push(Number(response.headers()["content-length"])));
  await page.goto(server.join);
  await reachDetail(page, "light");
  await showsText(page, "#detail", /^Full detail \(\d+\.\d MB\)$/);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 1e6, `it fetched ${sizes} bytes`);
  async function captureModel() {
    const setOpacity = (to) => page.$eval("#lower", (row, to) => (row.style.opacity = to), to);
    await setOpacity("0");
    return capturePage(page).finally(() => setOpacity(""));
  }
  const light = await captureModel();

  await page.tap("#detail");
  await reachDetail(page, "full");
  assert.ok(await page.locator("#detail").isHidden());
  const full = await screenshot(t, server.join, SMALL_PHONE.viewport);
  assert.ok(difference(await captureModel(), full) < difference(light, full) / 4);
  assert.ok(Math.abs(coverage(light) - coverage(full)) < 0.05, "the light one fills its outline");
});

test("progress shows, and the old scene goes on moving, while a model loads", async (t) => {
  const server = await startServer(t, "mobile");
  const gate = await startGate(t, server);
  const page = await openPage(t, browser, gate.join, SMALL);
  const title = await page.title();
  gate.holds = isGeometry;
  await postFile(server, "model?name=boulder.glb", BOULDER);
  await showsText(page, "#hint", /^Loading… [45]\d%$/);
  const earlier = await capturePage(page);
  await pictureWhere(
    "the old scene moves",
    () => capturePage(page),
    (picture) => !alike(picture, earlier),
  );
  assert.equal(await page.title(), title);

  const newcomer = await newPage(t, browser, SMALL);
  await newcomer.goto(gate.join);
  await showsText(newcomer, "#centre", /^Loading… [45]\d%$/);
  gate.release();
  for (const each of [page, newcomer]) await reachDetail(each, "light");
  await showsText(page, "#hint", "");
});

test("a page stops downloading a model that is no longer shown", async (t) => {
  const server = await startServer(t, save("flag.glb", flag()));
  const gate = await startGate(t, server);
  gate.holds = isGeometry;
  const page = await newPage(t, browser, SMALL);
  await page.goto(gate.join);
  await until("the download has begun", () => gate.held.length);
  await server.command({ type: "lesson", name: "table" });
  await until("the download is given up", () => gate.abandoned.length);
  assert.deepEqual(gate.abandoned, gate.held);
});

for (const kind of ["geometry", "webp"]) {
  test(`both clients refuse a damaged .${kind} asset, in words`, async (t) => {
    const gate = await startGate(t, await startServer(t, save("flag.glb", flag())));
    gate.spoil = (url, bytes) => (url.endsWith(kind) ? bytes.subarray(0, 20) : bytes);
    const page = await newPage(t, browser, SMALL);
    await page.goto(gate.join);
    await showsText(page, "#centre", /damaged/);
    await assert.rejects(screenshot(t, gate.join, SIZE), /damaged/);
  });
}

test("a download that stalls, and one without gzip, both get the right bytes", async (t) => {
  const server = await startServer(t, save("boulder.glb", BOULDER));
  const gate = await startGate(t, server);
  const geometries = [];
  gate.spoil = (url, bytes) => (isGeometry(url) && geometries.push(url), bytes);
  await screenshot(t, gate.join, { width: 32, height: 32 });
  const url = new URL(geometries.at(-1), server.join);
  const request = async (encoding) =>
    (await once(get(url, { headers: { "Accept-Encoding": encoding } }), "response"))[0];

  // Unread, this one fills its socket and waits while the other is served.
  const stalled = await request("identity");
  const packed = await request("gzip");
  assert.equal(packed.headers["content-encoding"], "gzip");
  const expected = gunzipSync(await buffer(packed));
  assert.equal(stalled.headers["content-encoding"], undefined);
  assert.equal(Number(stalled.headers["content-length"]), expected.length);
  assert.ok(expected.equals(await buffer(stalled)));
});
