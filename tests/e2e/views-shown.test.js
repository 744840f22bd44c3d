// The teaching views in Chromium, and in the native viewer beside it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import {
  PHONE,
  PROJECTOR,
  SMALL,
  SMALL_PHONE,
  buttonOn,
  capturePage,
  launchChromium,
  newPage,
  openPage,
  reachState,
  showsText,
  tapSockets,
} from "../support/browser.js";
import { screenshot } from "../support/desktop.js";
import { startGate } from "../support/gate.js";
import {
  assertLegible,
  letteringWhere,
  readLettering,
  showsMatrices,
} from "../support/lettering.js";
import { Gltf } from "../support/models.js";
import { alike, difference, findPlate, pictureWhere } from "../support/picture.js";
import { ROOT, startServer, startServerAt } from "../support/programs.js";
import { assertNear } from "../support/socket.js";
import { NEEDS_SAMPLES, SAMPLES, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const VIEWS = ["matrices", "camera", "tree", "frustum", "path", "input", "wireframe", "normals"];
const MARKED_PLATE = [46, 39, 8];
const OF_NODE = ["parent", "local", "world"];

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const show = (view, on = true) => ({ type: "show", view, on });
const select = (node) => ({ type: "select", node });

test("the page's matrices are those of api/state", async (t) => {
  const server = await startServerAt(t, "turntable", 2.7);
  const page = await openPage(t, browser, server.join, SMALL_PHONE);
  await server.command(show("matrices"));
  await showsMatrices(page, server, ["view", "projection"]);
  await server.command(show("camera"));
  for (const message of [
    select("nose"),
    select("button[2]"),
    { type: "parent", node: "button[2]", to: "nose" },
    { type: "freeze", node: "figure" },
    { type: "clock", time: 9 },
    { type: "set", name: "camera.projection", value: "orthographic" },
    { type: "drag", dx: 0.3, dy: 0.4 },
  ]) {
    await server.command(message);
    await showsMatrices(page, server, [...OF_NODE, "view", "projection"]);
  }
  await server.command(select("nose"));
  await server.command({ type: "build", steps: 2, order: ["translate", "rotate", "scale"] });
  await server.stateWhere("it has turned", ({ matrices }) => matrices.local[13] < -0.619);
  await showsMatrices(page, server, OF_NODE);
});

test("an animated model's node has its matrices, branch and path", async (t) => {
  const places = [
    [0, 0, 0],
    [6, 0, 8],
  ];
  const model = new Gltf().clip("Slide", 0, "translation", [0, 4], places);
  const server = await startServerAt(t, save("slide.glb", model.glb()), 1);
  for (const message of [select("part"), show("matrices"), show("tree"), show("path")])
    await server.command(message);
  const page = await openPage(t, browser, server.join, SMALL_PHONE);
  assert.deepEqual((await server.state()).matrices.local.slice(12), [1.5, 0, 2, 1]);
  await showsMatrices(page, server, OF_NODE);
  await server.command(show("matrices", false));
  await letteringWhere(page, (texts) => texts.includes("speed 2.50") && texts.includes("part"));
});

// Reduced motion cuts to each cue, so there is no ease to wait out.
for (const [name, query, device, leastSize] of [
  ["1920x1080", "?display", PROJECTOR, 0.045 * 1080],
  ["390x844", "", { ...PHONE, deviceScaleFactor: 1 }, 12],
]) {
  test(`at ${name}, each view and each cue is whole, clear and large enough`, async (t) => {
    const server = await startServerAt(t, "table", 5.3);
    await server.command(select("box"));
    const calm = { ...device, reducedMotion: "reduce" };
    const page = await openPage(t, browser, server.join + query, calm);
    const words = { matrices: "parent", camera: "view", tree: "scene", frustum: "eye" };
    for (const [view, word] of Object.entries({ ...words, path: "speed 12.57", input: "↑" })) {
      await server.command(show("plain"));
      await server.command(show(view));
      await letteringWhere(page, word);
      await assertLegible(page, leastSize, view);
    }
    for (const view of VIEWS) await server.command(show(view));
    await letteringWhere(page, (texts) => Object.values(words).every((w) => texts.includes(w)));
    await assertLegible(page, 6, "every view");

    for (const file of readdirSync(`${ROOT}/scenes`)) {
      await server.command({ type: "lesson", name: file.replace(".json", "") });
      const { cues } = JSON.parse(readFileSync(`${ROOT}/scenes/${file}`, "utf8"));
      for (const [to, { caption }] of cues.entries()) {
        await server.command({ type: "cue", to });
        await server.command({ type: "clock", paused: true });
        await showsText(page, "#caption", caption);
        await assertLegible(page, leastSize, caption);
      }
    }
  });
}

test("any name is shown as plain text, in its place, by both clients", async (t) => {
  const long = ["行星齿轮".repeat(10), "W".repeat(120)];
  const names = ["<b>&amp;</text>", "كوكب שלום", "\u0301", ...long];
  const nodes = names.map((name) => ({ name, shape: "box", position: ["sin(t) < 2", 0, 0] }));
  const server = await startServerAt(t, save("odd.json", JSON.stringify({ nodes })), 1);
  for (const message of [select(names[0]), show("matrices")]) await server.command(message);
  const page = await openPage(t, browser, server.join, SMALL_PHONE);
  await letteringWhere(page, (texts) => texts.includes(names[0]) && texts.includes("<"));
  for (const message of [select(null), show("plain"), show("tree")]) await server.command(message);
  const cut = ["行星齿轮行星齿轮…", `${"W".repeat(17)}…`];
  assert.deepEqual(await letteringWhere(page, "scene"), ["scene", ...names.slice(0, 3), ...cut]);
  assert.equal(await page.locator("#lettering text *").count(), 0);
  await assertLegible(page, 12, "odd names");
  await screenshot(t, server.join, { ...SMALL.viewport, overlay: true });
});

/** Turns on each view alone. Each must change the picture, and in the same way for both clients. */
async function assertClientsAgree(t, server, views) {
  const page = await openPage(t, browser, `${server.join}?display&overlay=0`, SMALL);
  const plain = await screenshot(t, server.join, SMALL.viewport);
  for (const view of views) {
    await server.command(show(view));
    const native = await screenshot(t, server.join, SMALL.viewport);
    assert.ok(difference(native, plain) > 0, view);
    await pictureWhere(
      `the page shows ${view} as the window does`,
      () => capturePage(page),
      (shown) => alike(shown, native) && difference(shown, native) < difference(shown, plain),
    );
    await server.command(show(view, false));
  }
  await pictureWhere("it is plain again", () => capturePage(page), alike.bind(null, plain));
}

test("both clients draw the same figures", async (t) => {
  const server = await startServerAt(t, "turntable", 8);
  await server.command(select("head"));
  await assertClientsAgree(t, server, ["matrices", "camera", "tree", "frustum"]);
  await server.command(select(null));
  await assertClientsAgree(t, server, ["path", "wireframe", "normals"]);
});

test("both clients set the same panels", async (t) => {
  const server = await startServerAt(t, "table", 5.3);
  for (const message of [select("box"), show("matrices"), show("path")])
    await server.command(message);
  const viewport = { width: 960, height: 540 };
  const page = await openPage(t, browser, `${server.join}?display`, { viewport });
  const native = await screenshot(t, server.join, { ...viewport, overlay: true });
  // Glyphs are smoothed differently, and each shell keeps its own margin at the top.
  const ink = ({ data }) => data.filter((red, i) => i % 4 === 0 && red > 200).length;
  const marks = (picture) => {
    const { left, right, top, bottom } = findPlate(picture, MARKED_PLATE);
    return [left, right, bottom - top];
  };
  await letteringWhere(page, "parent");
  const picture = await capturePage(page);
  assertNear(marks(picture), marks(native), 2);
  assertNear(ink(picture) / ink(native), 1, 0.25);
});

for (const [model, node] of [
  ["Fox/glTF-Binary/Fox.glb", /Head/],
  ["CesiumMilkTruck/glTF-Draco/CesiumMilkTruck.gltf", /Wheels/],
]) {
  test(`the views work on ${model}`, NEEDS_SAMPLES, async (t) => {
    const server = await startServerAt(t, `${SAMPLES}/${model}`, 0.7);
    await assertClientsAgree(t, server, ["wireframe", "normals", "frustum"]);
    const name = Object.keys((await server.state()).nodes).find((key) => node.test(key));
    for (const message of [select(name), show("matrices"), show("tree"), show("path")])
      await server.command(message);
    const page = await openPage(t, browser, server.join, SMALL_PHONE);
    await showsMatrices(page, server, OF_NODE);
    await letteringWhere(page, name);
    await assertLegible(page, 9, model);
  });
}

test("with every view on and moving, a page's only traffic is its clock's", async (t) => {
  const server = await startServer(t, "table");
  for (const message of [select("box"), ...VIEWS.map((view) => show(view))])
    await server.command(message);
  const page = await newPage(t, browser, SMALL);
  const wire = tapSockets(page);
  await page.goto(server.join);
  await letteringWhere(page, "parent");
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const [sent, received] = [wire.sent.length, wire.received.length];
  for (let i = 0; i < 20; i++) {
    const last = String(await readLettering(page));
    await letteringWhere(page, (texts) => String(texts) !== last);
  }
  const messages = [...wire.sent.slice(sent), ...wire.received.slice(received)];
  assert.deepEqual([...messages.filter(({ type }) => !/^p[io]ng$/.test(type)), ...requests], []);
});

const isExtras = (url) => url.endsWith("extras.wasm");

test("while the views' code is slow, an open page goes on and a new one waits", async (t) => {
  const server = await startServerAt(t, "table", 5.3);
  const gate = await startGate(t, server);
  gate.holds = isExtras;
  const open = await openPage(t, browser, gate.join, SMALL);
  const errors = [];
  open.on("pageerror", (error) => errors.push(error));
  assert.deepEqual(gate.held, [], "a plain scene does without it");
  for (const message of [select("box"), ...VIEWS.map((view) => show(view)), { type: "freeze" }])
    await server.command(message);
  await server.command({ type: "cue", to: 7 });
  await showsText(open, "#caption", /./);
  await open.mouse.move(100, 150);
  await open.mouse.down();
  await open.mouse.move(200, 170, { steps: 3 });
  await open.mouse.up();
  await open.locator("#follow").click();

  const late = await newPage(t, browser, SMALL);
  await late.goto(gate.join);
  await until("both have asked", () => gate.held.length === 2);
  await reachState(late, "connecting");
  assert.deepEqual(await readLettering(open), []);
  gate.release();
  for (const page of [open, late]) await showsMatrices(page, server, OF_NODE);
  assert.deepEqual(errors, []);
});

test("a spoilt download of the views' code is tried again", async (t) => {
  const server = await startServerAt(t, "table", 5.3);
  await server.command(show("camera"));
  const gate = await startGate(t, server);
  let failures = 2;
  gate.spoil = (url, bytes) => (isExtras(url) && failures-- > 0 ? bytes.subarray(0, 99) : bytes);
  const page = await newPage(t, browser, SMALL);
  // As a network that has dropped would, this keeps the spoilt copy out of the browser's cache.
  await page.route("**/extras.wasm", (route) => route.continue());
  await page.goto(gate.join);
  await showsMatrices(page, server, ["view", "projection"]);
  assert.equal(failures, -1);
});

test("the remote's Mathematics section sets the views, and follows them", async (t) => {
  const server = await startServerAt(t, "turntable", 1);
  const page = await openPage(t, browser, server.present, SMALL_PHONE);
  const tap = async (name, test) => {
    await buttonOn(page, name).click();
    await server.stateWhere(name, test);
  };
  const isPressed = (name, value) =>
    page.getByRole("button", { name, exact: true, pressed: value }).waitFor();

  const names = "Matrices,Camera matrices,Tree,From outside,Path,Input,Wireframe,Normals";
  for (const [i, name] of names.split(",").entries()) {
    await tap(name, ({ views }) => views.includes(VIEWS[i]));
    await isPressed(name, true);
    await server.command(show(VIEWS[i], false));
    await isPressed(name, false);
  }
  assert.ok(await buttonOn(page, "Freeze").isDisabled());
  await tap("Select the previous node", ({ selected }) => selected === "hat");
  await tap("Select its parent", ({ selected }) => selected === "head");
  await showsText(page, ".node", "head");
  await tap("Freeze", ({ frozen }) => frozen.head);
  await isPressed("Freeze", true);
  await tap("Build up a step", ({ build }) => build?.steps === 0);
  await tap("Another order", ({ build }) => build.order[1] === "translate");
  await tap("Plain scene", ({ build, frozen }) => !build && !frozen.head);
});
