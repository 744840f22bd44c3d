// The page in Chromium: loading, input, and getting over trouble.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  PHONE,
  SMALL,
  buttonOn,
  capturePage,
  fingersOn,
  launchChromium,
  newPage,
  openPage,
  reachState,
  setHidden,
  showsText,
} from "../support/browser.js";
import { alike, coverage, difference, pictureWhere } from "../support/picture.js";
import { startServer, startServerAt } from "../support/programs.js";
import { until } from "../support/wait.js";

const near = (a, b) => Math.abs(a - b) < 0.01;
const stateOf = (page) => page.getAttribute("html", "data-state");

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function pausedServer(t, scene) {
  const server = await startServerAt(t, scene, 4);
  const cameraWhere = async (what, holds) =>
    (await server.stateWhere(what, ({ camera }) => holds(camera))).camera;
  return { ...server, cameraWhere, start: (await server.state()).camera };
}

/** The presenter's page without its console, so that the canvas has the whole width. */
const openCanvas = (t, server, device = SMALL) =>
  openPage(t, browser, `${server.join}?overlay=0#key=${server.key}`, device);

async function drag(page, dx, dy, { button = "left", modifier } = {}) {
  await page.mouse.move(200, 100);
  if (modifier) await page.keyboard.down(modifier);
  await page.mouse.down({ button });
  await page.mouse.move(200 + dx, 100 + dy, { steps: 2 });
  await page.mouse.up({ button });
  if (modifier) await page.keyboard.up(modifier);
}

/** Whether no key is held: only one that is can move the player from where it is put. */
async function staysAtOrigin(server) {
  await server.command({ type: "set", name: "x", value: 0 });
  return (await server.state()).params.x === 0;
}

test("a cold load under another name is small, quiet, and asks no other host", async (t) => {
  const server = await pausedServer(t, "table");
  const link = server.join.replace("127.0.0.1", "hall.test");
  const page = await newPage(t, browser, SMALL);
  const complaints = [];
  const addresses = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => addresses.push(request.url()));
  page.on("websocket", (socket) => addresses.push(socket.url().replace("ws", "http")));

  let bytes = 0;
  const devtools = await page.context().newCDPSession(page);
  devtools.on("Network.loadingFinished", (event) => (bytes += event.encodedDataLength));
  devtools.on("Network.webSocketFrameReceived", ({ response }) => {
    bytes += 4 + Buffer.byteLength(response.payloadData);
  });
  await devtools.send("Network.enable");
  await page.goto(link);
  await reachState(page, "live");

  assert.ok(coverage(await capturePage(page)) > 0.3);
  assert.equal(await page.title(), "The flying box - Scenecast");
  assert.equal(await page.evaluate(() => isSecureContext), false);
  t.diagnostic(`${bytes} bytes transferred`);
  assert.ok(bytes > 20000 && bytes <= 80000);
  assert.deepEqual(complaints, []);
  assert.deepEqual(
    addresses.filter((url) => !url.startsWith(link) || /console/.test(url)),
    [],
  );
});

test("the page is connecting until it has the scene, and retries a failed download", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await newPage(t, browser, SMALL);
  await page.route("**/assets/*", (route) => route.abort());
  await page.goto(server.join);
  await showsText(page, "#centre", "Loading…");
  assert.equal(await stateOf(page), "connecting");
  await page.unroute("**/assets/*");
  await reachState(page, "live");
  await showsText(page, "#centre", "");
});

test("the mouse moves the camera", async (t) => {
  const server = await pausedServer(t, "table");
  const page = await openCanvas(t, server);
  const { cameraWhere, start } = server;
  const turned = ({ theta, phi }) => near(theta, start.theta + 90) && near(phi, start.phi + 9);
  const far = 2 * start.distance;

  await drag(page, 100, 10);
  await cameraWhere("a drag turns", turned);
  await drag(page, 0, 100, { modifier: "Shift" });
  await cameraWhere("a Shift-drag backs away", ({ distance }) => near(distance, far));
  await drag(page, 0, 40, { modifier: "Alt" });
  await cameraWhere("an Alt-drag rises", ({ target }) => near(target[1], start.target[1] + far / 10));
  await page.mouse.wheel(0, -100);
  const nearer = far / 1.1;
  await cameraWhere("the wheel comes nearer", ({ distance }) => near(distance, nearer));

  await drag(page, 40, 0, { button: "right" });
  const panned = ({ target: [x, , z] }) =>
    near(Math.hypot(x - start.target[0], z - start.target[2]), nearer / 10);
  const camera = await cameraWhere("a right-drag pans", panned);
  assert.ok(turned(camera) && near(camera.distance, nearer));
});

test("a finger turns the view, and two pinch it", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openCanvas(t, server, { ...PHONE, deviceScaleFactor: 1 });
  const touch = await fingersOn(page);
  async function stroke(from, to) {
    for (const places of [from, to, []]) await touch(...places.map((x) => [x, 400]));
  }
  const { start, cameraWhere } = server;

  await stroke([100], [139]);
  await cameraWhere("it turns", ({ theta }) => near(theta, start.theta + 36));
  await stroke([145, 245], [95, 295]);
  const camera = await cameraWhere("it halves", ({ distance }) => distance < 0.52 * start.distance);
  assert.ok(camera.distance > 0.48 * start.distance && near(camera.theta, start.theta + 36));
  assert.equal(await page.evaluate(() => visualViewport.scale), 1);
});

test("held keys move the scene until they are released, or the page is left", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openCanvas(t, server);
  await page.keyboard.down("ArrowRight");
  await page.keyboard.down("ArrowUp");
  await server.stateWhere("it moves both ways", ({ params }) => params.x > 0.2 && params.y > 0.2);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.up("ArrowUp");
  await page.keyboard.press("Space");
  await server.stateWhere("it rests at the origin", ({ params }) => !params.x && !params.y);

  const blur = () => page.evaluate(() => dispatchEvent(new Event("blur")));
  for (const leave of [blur, () => setHidden(page, true)]) {
    await page.keyboard.down("ArrowLeft");
    await server.stateWhere("it moves left", ({ params }) => params.x < -0.1);
    await leave();
    await until("the key is let go", () => staysAtOrigin(server));
    await page.keyboard.up("ArrowLeft");
  }
  assert.equal((await server.state()).viewers, 1);
});

test("a clicker's F5 does not reload the presenter's page", async (t) => {
  const server = await pausedServer(t, "keys");
  const f5 = { code: "F5", key: "F5", bubbles: true, cancelable: true };
  const reloads = (page) =>
    page.evaluate((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", key)), f5);
  assert.equal(await reloads(await openCanvas(t, server)), false);
  assert.equal(await reloads(await openPage(t, browser, server.join, SMALL)), true);
});

test("the key leaves the address bar, and survives a reload", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openPage(t, browser, server.present, SMALL);
  assert.equal(page.url(), server.join);
  await page.reload();
  await page.waitForSelector("aside");
  assert.equal(page.url(), server.join);
  assert.ok(!(await page.content()).includes(server.key));

  const copy = await page.context().newPage();
  await copy.goto(page.url());
  await reachState(copy, "live");
  await copy.keyboard.press("?");
  await showsText(copy, "#help", /Look around by yourself/);

  await copy.goto(server.present);
  await copy.waitForSelector("aside");
  assert.equal(copy.url(), server.join);
});

test("a wrong key is refused, and its holder only looks around", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openPage(t, browser, `${server.join}#key=wrong`, SMALL);
  // These words pass after a while, so a slow machine may need to ask again.
  await until("it says that the key is wrong", async () => {
    await page.reload();
    await reachState(page, "live");
    return /key/.test(await page.textContent("#notice"));
  });
  await page.keyboard.press("ArrowUp");
  await page.mouse.wheel(0, 100);
  await drag(page, 100, 0);
  await buttonOn(page, "Back to presenter").waitFor();
  const { camera, params } = await server.state();
  assert.deepEqual([camera, params.y], [server.start, 0]);
  assert.equal(await page.locator("aside").count(), 0);
});

test("without its server the page animates on, says so, and reconnects", async (t) => {
  const server = await startServer(t, "turntable");
  const page = await openPage(t, browser, `${server.join}?display#key=${server.key}`, SMALL);
  await server.stop("SIGKILL");
  await reachState(page, "reconnecting");
  await showsText(page, "#top", "Reconnecting…");
  const first = await capturePage(page);
  await pictureWhere(
    "it moves on",
    () => capturePage(page),
    (seen) => !alike(seen, first),
  );

  const again = await startServer(t, "turntable", server);
  await reachState(page, "live");
  await showsText(page, "#top", "");
  const { distance } = (await again.state()).camera;
  await drag(page, 0, 100, { button: "right" });
  await again.stateWhere("it presents again", ({ camera }) => near(camera.distance, distance + 3));
});

test("a page whose link has ended says so, and offers the form for a new code", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openPage(t, browser, server.join, SMALL);
  await server.stop();
  await showsText(page, "#top", "Reconnecting…");
  assert.equal(await page.textContent("#ended"), "");

  const other = await startServer(t, "hat", server);
  await showsText(page, "#ended", "This link has ended.");
  await other.stop();
  const same = await startServer(t, "keys", server);
  await reachState(page, "live");
  await showsText(page, "#ended", "");

  await same.stop();
  await startServer(t, "keys", { ...server, args: ["--fresh"] });
  await showsText(page, "#ended", "This link has ended.");
  assert.equal(await page.isVisible("#top"), false);
  await buttonOn(page, "Enter a new code").click();
  await page.getByLabel("The code on the screen").waitFor();
});

test("after a dropped connection the page catches up with what it missed", async (t) => {
  const server = await pausedServer(t, "keys");
  const link = `${server.join}?overlay=0`;
  const page = await newPage(t, browser, SMALL);
  let wire;
  let cut = false;
  await page.routeWebSocket("**/ws", (socket) => {
    wire = socket;
    if (cut) socket.close();
    else socket.connectToServer();
  });
  await page.goto(link);
  await reachState(page, "live");
  const earlier = await capturePage(page);

  cut = true;
  await wire.close();
  await reachState(page, "reconnecting");
  await server.command({ type: "set", name: "camera.theta", value: 40 });
  const fresh = await capturePage(await openPage(t, browser, link, SMALL));
  assert.ok(!alike(earlier, fresh));
  cut = false;
  await pictureWhere(
    "it catches up",
    () => capturePage(page),
    (seen) => alike(seen, fresh),
  );
  assert.equal(await stateOf(page), "live");
});

test("the page gives up on a silent server, and returns when it speaks", async (t) => {
  const server = await startServer(t, "keys");
  const page = await openPage(t, browser, server.join, SMALL);
  server.child.kill("SIGSTOP");
  await reachState(page, "reconnecting");
  server.child.kill("SIGCONT");
  await reachState(page, "live");
  await server.stateWhere("only the new socket counts", ({ viewers }) => viewers === 1);
});

test("a hidden page notices a restart, and reconnects", async (t) => {
  const server = await startServer(t, "keys");
  const page = await openPage(t, browser, server.join, SMALL);
  await setHidden(page, true);
  await server.stop();
  await until("it notices", async () => (await stateOf(page)) === "reconnecting");
  const again = await startServer(t, "keys", server);
  await until("it is back", async () => (await stateOf(page)) === "live");
  assert.equal((await again.state()).viewers, 1);
});

test("a lost GL context comes back with the same picture, time after time", async (t) => {
  const server = await pausedServer(t, "table");
  const page = await openPage(t, browser, `${server.join}?overlay=0`, SMALL);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const earlier = await capturePage(page);
  const switches = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  const look = () => capturePage(page);
  for (let round = 0; round < 2; round++) {
    await switches.evaluate((extension) => extension.loseContext());
    await pictureWhere("the picture is lost", look, (seen) => !alike(seen, earlier));
    await switches.evaluate((extension) => extension.restoreContext());
    await pictureWhere("it is back", look, (seen) => difference(seen, earlier) === 0);
  }
  assert.deepEqual(errors, []);
});

test("without WebGL2 the page says so plainly", async (t) => {
  const server = await startServer(t, "keys");
  const plain = await launchChromium(["--disable-webgl2"]);
  const page = await newPage(t, plain, SMALL);
  t.after(() => plain.close());
  await page.goto(server.join);
  await showsText(page, "#fault", /^This browser has no WebGL2/);
  assert.equal(await page.isVisible("#centre"), false);
  assert.notEqual(await stateOf(page), "live");
});
