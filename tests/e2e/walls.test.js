// Several screens, native and in Chromium, as one picture.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import * as web from "../support/browser.js";
import { NO_DISPLAY, WINDOW, startDesktop } from "../support/desktop.js";
import { alike, coverage, decodePicture, difference, findPlate } from "../support/picture.js";
import { pictureWhere, readPicture } from "../support/picture.js";
import { ROOT, launch, program, run, scratchFolder, startServer } from "../support/programs.js";
import { startServerAt } from "../support/programs.js";
import { present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const TILE = { width: 320, height: 180 };
const CORNERS = [0, 1, 2, 3].map((i) => [i % 2, i >> 1]);
const BAR = [255, 209, 102];

const SIGNPOST = {
  camera: { target: [0, 0, 0], distance: 6, theta: 60, phi: 20 },
  nodes: [
    { name: "middle", label: "Across the seams", shape: "box", position: [0, -0.3, 0] },
    { name: "ball", label: "Ball", shape: "sphere", color: "#d9a441", position: [2, 0.5, -1] },
  ],
  cues: [{ caption: "A caption that spans the wall" }, { highlight: "ball", show: ["matrices"] }],
};

let browser;
/** One page for all still pictures, which keeps its compiled shaders. */
let easel;
before(async () => {
  browser = await web.launchChromium();
  easel = await browser.newPage();
});
after(() => browser.close());

/** `settings` are those of an address, such as {tile, bezel, overlay: 0}. */
async function native(t, server, settings, { width, height } = TILE) {
  const path = join(scratchFolder(), "tile.png");
  const flags = Object.entries(settings).map(([name, value]) =>
    name === "overlay" ? "--no-overlay" : `--${name}=${value}`,
  );
  const args = [server.join, "--size", `${width}x${height}`, "--screenshot", path, ...flags];
  const { code, stderr } = await run(t, "scenecast-view", args, { env: NO_DISPLAY });
  assert.equal(code, 0, stderr);
  return readPicture(path);
}

async function inChromium(_t, server, settings, viewport = TILE) {
  await easel.setViewportSize(viewport);
  await easel.goto(`${server.join}?${new URLSearchParams(settings)}`);
  await web.reachState(easel, "live");
  return web.capturePage(easel);
}

function crop(picture, x, y, { width, height }) {
  const part = new PNG({ width, height });
  PNG.bitblt(picture, part, x, y, width, height, 0, 0);
  return part;
}

/** Pango and Chromium shade the edges of letters differently; this counts only misplaced ink. */
function misplaced(a, b) {
  const count = a.data.filter(
    (value, i) => i % 4 === 1 && Math.abs(value - b.data[i]) > 160,
  ).length;
  return count / (a.width * a.height);
}

/** The share of a 2x2 wall's pixels that differ from one frame. `takers` take the tiles in turn. */
async function wallAgainstFrame(t, server, takers, settings, compare = difference) {
  const gap = (TILE.width * (settings.bezel ?? 0)) / 100;
  const size = { width: 2 * TILE.width + gap, height: 2 * TILE.height + gap };
  const single = "overlay" in settings ? { overlay: 0 } : { tile: "1x1:0,0" };
  const whole = await takers[0](t, server, single, size);
  let share = 0;
  for (const [column, row] of CORNERS) {
    const take = takers[(column + row) % takers.length];
    const tile = await take(t, server, { tile: `2x2:${column},${row}`, ...settings });
    const part = crop(whole, column * (TILE.width + gap), row * (TILE.height + gap), TILE);
    assert.ok(coverage(part) > 0.005, "every tile has something to show");
    share += compare(tile, part) / 4;
  }
  t.diagnostic(`${(100 * share).toFixed(3)}% of pixels differ`);
  return share;
}

for (const projection of ["perspective", "orthographic"]) {
  test(`four tiles are one ${projection} frame: native, mixed, and behind bezels`, async (t) => {
    const server = await startServerAt(t, "table", 5.3);
    await server.command({ type: "set", name: "camera.projection", value: projection });
    assert.ok((await wallAgainstFrame(t, server, [native], { overlay: 0 })) < 0.005);
    assert.ok((await wallAgainstFrame(t, server, [native, inChromium], { overlay: 0 })) < 0.005);
    assert.ok((await wallAgainstFrame(t, server, [native], { overlay: 0, bezel: 5 })) < 0.005);
  });
}

for (const [cue, what] of ["a caption and labels span", "a teaching view spans"].entries()) {
  test(`${what} the wall`, async (t) => {
    const server = await startServerAt(t, save("signpost.json", JSON.stringify(SIGNPOST)), 0);
    await server.command({ type: "cue", to: cue });
    assert.ok((await wallAgainstFrame(t, server, [native], { bezel: 5 })) < 0.005);
    assert.ok((await wallAgainstFrame(t, server, [inChromium], { bezel: 5 })) < 0.005);
    assert.ok((await wallAgainstFrame(t, server, [native, inChromium], {}, misplaced)) < 0.01);
  });
}

test("a panorama's screens meet at their edges, all the way round", async (t) => {
  const hoop = (y, color) => ({
    repeat: 36,
    shape: "sphere",
    color,
    scale: 1.6,
    position: ["5*cos(tau*i/36)", `${y} + sin(tau*i/36) + 0.5*cos(2*tau*i/36)`, "5*sin(tau*i/36)"],
  });
  const camera = { target: [0, 0, 0], distance: 0.5, theta: 20, phi: 10 };
  const scene = { camera, nodes: [hoop(-1.2, "#e04040"), hoop(1.2, "#40c0e0")] };
  const server = await startServerAt(t, save("ring.json", JSON.stringify(scene)), 0);
  const screens = [];
  for (const [column, take] of [native, inChromium, native, native].entries())
    screens.push(await take(t, server, { tile: `4x1:${column},0`, yaw: 90, overlay: 0 }));

  const edge = (picture, x) => crop(picture, x, 0, { width: 1, height: TILE.height });
  screens.forEach((screen, i) => {
    const right = edge(screen, TILE.width - 1);
    assert.ok(coverage(right) > 0.1);
    assert.ok(difference(right, edge(screens[(i + 1) % 4], 0)) < 0.12, `the seam after ${i}`);
    assert.ok(difference(right, edge(screens[(i + 2) % 4], 0)) > 0.2, "others do not match");
  });

  await server.command({ type: "set", name: "camera.projection", value: "orthographic" });
  const flat = { tile: "4x1:1,0", overlay: 0 };
  assert.ok(alike(await native(t, server, { ...flat, yaw: 90 }), await native(t, server, flat)));
});

test("a wrong setting is explained, in a terminal and on a page", async (t) => {
  const server = await startServer(t, "table");
  const { code, stderr } = await run(t, "scenecast-view", [server.join, "--tile", "2x2:1,2"]);
  assert.notEqual(code, 0);
  assert.match(stderr, /--tile: that is outside the wall; tiles count from 0/);
  const page = await web.newPage(t, browser, web.SMALL);
  await page.goto(`${server.join}?tile=2x2:0,0&bezel=12mm`);
  await web.showsText(page, "#fault", /bezel: expected/);
});

test("tiles may start before the server, hide the cursor, and rejoin", async (t) => {
  const first = await startServerAt(t, "table", 2);
  const restart = () => startServer(t, "table", first);
  await first.stop();

  const desktop = await startDesktop(t);
  const size = `${WINDOW.width}x${WINDOW.height}`;
  const args = [first.join, "--size", size, "--tile", "2x1:0,0"];
  const viewer = launch(t, program("scenecast-view"), args, { env: desktop.env });
  const page = await web.newPage(t, browser, web.SMALL);
  const failed = page.waitForEvent("requestfailed");
  await page.goto(`${pathToFileURL(join(ROOT, "packaging/wait.html"))}#${first.join}?tile=2x1:1,0`);
  await failed;
  await until("the window is open", () =>
    desktop.xdotool("search", "--pid", viewer.child.pid).catch(() => ""),
  );

  async function showBothHalves(server, time) {
    await server.command({ type: "clock", time, paused: true });
    const window = await desktop.findWindow("--pid", viewer.child.pid);
    for (const [column, capture] of [window.capture, () => web.capturePage(page)].entries()) {
      const expected = await native(t, server, { tile: `2x1:${column},0` }, WINDOW);
      await pictureWhere(`tile ${column} is right`, capture, (shown) => alike(shown, expected));
    }
    return window;
  }
  const second = await restart();
  await web.reachState(page, "live");
  await showBothHalves(second, 4);
  await second.stop("SIGKILL");
  await web.reachState(page, "reconnecting");
  const third = await restart();
  await third.command({ type: "set", name: "camera.theta", value: 200 });
  const window = await showBothHalves(third, 5.3);

  const tool = join(scratchFolder(), "cursor");
  execFileSync("cc", ["-o", tool, join(ROOT, "tests/support/cursor.c"), "-lXfixes", "-lX11"]);
  const cursorIs = (expected) =>
    until(
      `the cursor is ${expected}`,
      () => String(execFileSync(tool, { env: desktop.env })) === expected,
    );
  await window.pointAt(WINDOW.width + 20, 50);
  await cursorIs("shown");
  await window.pointAt(50, 50);
  await cursorIs("hidden");
  const cursorOf = (element) => getComputedStyle(element).cursor;
  assert.equal(await page.locator("main > canvas").evaluate(cursorOf), "none");
});

test("a tile opens on the monitor that it is given", async (t) => {
  const server = await startServerAt(t, "table", 2);
  t.after(() => xvfb.stop());
  // X screens share an origin, and SDL goes by position, so the first must end before the middle.
  const screens = ["-screen", "0", "128x64x24", "-screen", "1", "320x180x24"];
  const xvfb = launch(t, "Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screens]);
  await until("the display is up", () => xvfb.output.stdout.includes("\n"));
  const env = { ...NO_DISPLAY, DISPLAY: `:${xvfb.output.stdout.trim()}` };
  const capture = (screen) =>
    decodePicture(
      execFileSync("import", [
        "-display",
        `${env.DISPLAY}.${screen}`,
        "-window",
        "root",
        "PNG24:-",
      ]),
    );

  const args = [server.join, "--size", "320x180", "--tile", "2x1:1,0", "--monitor"];
  assert.match((await run(t, "scenecast-view", [...args, "2"], { env })).stderr, /there are 2/);
  launch(t, program("scenecast-view"), [...args, "1"], { env });
  const expected = await native(t, server, { tile: "2x1:1,0" });
  await pictureWhere(
    "monitor 1 has the tile",
    () => capture(1),
    (shown) => alike(shown, expected),
  );
  assert.equal(coverage(capture(0)), 0);
});

test("the console lists the displays, and shows the test pattern on them alone", async (t) => {
  const server = await startServerAt(t, "table", 2);
  const desktop = await startDesktop(t);
  const window = await desktop.openWindow(server.join, ["--tile", "2x1:0,0"]);
  const tile = await web.openPage(t, browser, `${server.join}?tile=2x1:1,0`, { viewport: TILE });
  const panel = await web.openPage(t, browser, server.present, {
    viewport: { width: 640, height: 400 },
  });
  await web.buttonOn(panel, "Test pattern").click();

  await web.showsText(tile, "#lettering", /^2x1:1,0clock ±\d+\.\d\d ms$/);
  await web.showsText(panel, "#hint", /test pattern/);
  assert.equal(await panel.locator("#lettering").textContent(), "");
  const barOn = async () => findPlate(await window.capture(), BAR)?.top;
  const seen = await until("a bar crosses the window", barOn);
  await until(
    "it moves, though the scene is paused",
    async () => ((await barOn()) ?? seen) !== seen,
  );

  const cells = () => panel.locator("aside td").allTextContents();
  await until("both have figures", async () => (await cells()).filter(Number).length === 6);
  assert.deepEqual((await cells()).filter(isNaN), ["2x1:0,0", "2x1:1,0"]);
  await window.stop();
  const { latestWhere } = await present(t, server);
  const { displays } = await latestWhere("people", "one is left", (m) => m.displays?.length === 1);
  assert.deepEqual(Object.keys(displays[0]), ["id", "tile", "fps", "rtt", "error"]);

  await web.buttonOn(panel, "Test pattern").click();
  await web.showsText(tile, "#lettering", "");
  const expected = await native(t, server, { tile: "2x1:1,0" });
  await pictureWhere(
    "the scene is back",
    () => web.capturePage(tile),
    (shown) => alike(shown, expected),
  );
});
