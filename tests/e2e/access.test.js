// The page for every body and every battery: keyboard, screen reader, fingers, calm and rest.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  SMALL,
  SMALL_PHONE,
  buttonOn,
  capturePage,
  launchChromium,
  newPage,
  openPage,
  reachState,
  setHidden,
  showsText,
  tapSockets,
} from "../support/browser.js";
import { alike, pictureWhere } from "../support/picture.js";
import { startServerAt } from "../support/programs.js";
import { assertNear, join } from "../support/socket.js";
import { until } from "../support/wait.js";

const CONTROLS = "button, input, select";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const pausedServer = (t, scene) => startServerAt(t, scene, 0);

async function openConsole(t, server, device) {
  const page = await openPage(t, browser, server.present, device);
  await buttonOn(page, "Next").waitFor();
  return page;
}

async function raiseHand(t, server, name) {
  (await join(t, server)).send({ type: "hand", up: true, name });
}

const hasFocus = (control) => control.evaluate((element) => element.matches(":focus-visible"));

async function tabTo(page, control) {
  await control.waitFor();
  await until("Tab reaches it", async () => (await page.keyboard.press("Tab"), hasFocus(control)));
}

/** Whether a screen reader is told when this text appears. */
const isAnnounced = (page, text) =>
  page
    .getByText(text)
    .evaluate((element) => Boolean(element.closest("[aria-live], [role=status], [role=alert]")));

test("a student raises and lowers a hand by keyboard, and is read the caption", async (t) => {
  const server = await pausedServer(t, "table");
  const presenter = await join(t, server, { key: server.key });
  const page = await openPage(t, browser, server.join, SMALL);
  const hands = () => presenter.all("people").at(-1).people.filter(({ hand }) => hand);
  await page.getByRole("img", { name: "The live scene: The flying box" }).waitFor();

  await tabTo(page, buttonOn(page, "Raise hand"));
  await page.keyboard.press("Enter");
  const dialog = page.getByRole("dialog", { name: "Raise your hand" });
  assert.ok(await hasFocus(dialog.getByRole("textbox", { name: "Your name" })));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Space");
  await page.keyboard.type("Jo B.?\n");
  await until("the hand is up", () => hands()[0]?.name === "Jo B.?");
  assert.ok(await hasFocus(buttonOn(page, "Lower hand")));
  await page.keyboard.press("Enter");
  await until("the hand is down", () => hands().length === 0);

  await server.command({ type: "cue", to: 0 });
  assert.ok(await isAnnounced(page, "A position is a function of time"));
});

test("the arrows that a scene leaves free turn the view, and Escape goes back", async (t) => {
  const server = await pausedServer(t, "table");
  const { camera } = await server.state();
  const seat = await openPage(t, browser, server.join, SMALL);
  await seat.keyboard.press("ArrowLeft");
  await buttonOn(seat, "Back to presenter").waitFor();
  await seat.keyboard.press("Escape");
  await buttonOn(seat, "Back to presenter").waitFor({ state: "hidden" });

  const page = await openConsole(t, server, SMALL);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowRight");
  const hasTurned = (state) => state.camera.theta > camera.theta + 4.99;
  const { theta, phi } = (await server.stateWhere("it turns", hasTurned)).camera;
  assertNear([theta, phi], [camera.theta + 5, camera.phi], 0.02);
});

test("the console works by keyboard, and keeps the focus as it changes", async (t) => {
  const server = await pausedServer(t, "table");
  const page = await openConsole(t, server, SMALL);
  await tabTo(page, buttonOn(page, "Next"));
  await page.keyboard.press("Space");
  assert.ok(await isAnnounced(page, "The box rests"));
  assert.equal((await server.state()).paused, true, "Space went to the button alone");

  await raiseHand(t, server, "Ada");
  assert.ok(await isAnnounced(page, "Ada has a hand up"));
  await tabTo(page, buttonOn(page, "Lend control to Ada"));
  await raiseHand(t, server, "Ben");
  await buttonOn(page, "Lend control to Ben").waitFor();
  assert.ok(await hasFocus(buttonOn(page, "Lend control to Ada")));
  await page.keyboard.press("Enter");
  await buttonOn(page, "Take control back").waitFor();
  await until("Ada's row is gone", () => buttonOn(page, "Lend control to Ada").isHidden());
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(buttonOn(page, "Take control back")));

  await tabTo(page, buttonOn(page, "Blank"));
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Blank", pressed: true }).waitFor();

  const lesson = page.getByRole("combobox", { name: "Lesson" });
  await tabTo(page, lesson);
  await page.keyboard.press("ArrowDown");
  await page.getByRole("slider", { name: "Radius" }).waitFor({ state: "detached" });
  assert.ok(await hasFocus(lesson));
});

/** Checks the controls on show, and returns how many there are. */
async function checkControls(page) {
  const controls = await page.locator(CONTROLS).filter({ visible: true }).all();
  for (const control of controls) {
    const spoken = await control.ariaSnapshot();
    const { x, width, height } = await control.boundingBox();
    assert.match(spoken, /^- '?\w+ ".*\p{L}/u, "it is named in words");
    assert.ok(width >= 44 && height >= 44, `${spoken} is ${width} by ${height}`);
    assert.ok(x >= 0 && x + width <= page.viewportSize().width, `${spoken} fits across`);
  }
  return controls.length;
}

test("on a small phone every control has a name, and room for a finger", async (t) => {
  const server = await pausedServer(t, "lookat");
  await raiseHand(t, server, "W".repeat(60));
  const remote = await openConsole(t, server, SMALL_PHONE);
  await remote.getByText("has a hand up").waitFor();
  assert.ok((await checkControls(remote)) > 20);
  for (let i = 0; i < 8; i++) await raiseHand(t, server, `Student ${i}`);
  await remote.getByText("Student 7").waitFor();
  const { height } = await remote.locator(".scroll").boundingBox();
  assert.ok(height > 150, "a forest of hands leaves room for the notes");
  const next = await buttonOn(remote, "Next").boundingBox();
  assert.ok(next.y + next.height <= SMALL_PHONE.viewport.height, "Next needs no scrolling");

  const seat = await openPage(t, browser, server.join, SMALL_PHONE);
  await buttonOn(seat, "Raise hand").tap();
  assert.equal(await checkControls(seat), 4);
  await seat.goto(new URL("/", server.join).href);
  assert.equal(await checkControls(seat), 2);
});

test("with reduced motion, a cue is a cut", async (t) => {
  const server = await pausedServer(t, "keys");
  const page = await openPage(t, browser, server.join, { ...SMALL, reducedMotion: "reduce" });
  await server.command({ type: "set", name: "x", value: 4 });
  await server.command({ type: "save", caption: "Away" });
  const { cues } = (await join(t, server)).state;
  const label = page.locator(".label", { hasText: "player" });
  const place = () => label.evaluate((element) => element.style.left);
  await until("it is on the right", async () => parseFloat(await place()) > 60);
  await server.command({ type: "set", name: "x", value: 0 });
  await until("it is in the middle", async () => (await place()) === "50%");

  const places = await label.evaluateHandle((element) => {
    const seen = new Set();
    new MutationObserver(() => seen.add(element.style.left)).observe(element, { attributes: true });
    return seen;
  });
  await server.command({ type: "cue", to: cues - 1 });
  await server.stateWhere("others have eased there", ({ params }) => params.x === 4);
  await until("it is there", async () => parseFloat(await place()) > 60);
  assert.equal(await places.evaluate((seen) => seen.size), 1);
});

test("a hidden page is sent no changes, and catches up when it is shown", async (t) => {
  const server = await pausedServer(t, "keys");
  const link = `${server.join}?overlay=0`;
  const page = await newPage(t, browser, SMALL);
  const { sent, received } = tapSockets(page);
  await page.goto(link);
  await reachState(page, "live");
  const earlier = await capturePage(page);

  // The server answers in order, so once each ping has its pong, it has heard all before them.
  const count = (messages, wanted) => messages.filter(({ type }) => type === wanted).length;
  async function roundTrip() {
    const pings = count(sent, "ping");
    await until("a later ping is answered", () => count(received, "pong") > pings);
  }
  await setHidden(page, true);
  await until("it says so", () => sent.some(({ type, on }) => type === "watch" && !on));
  await roundTrip();
  const mark = received.length;
  await server.command({ type: "set", name: "camera.theta", value: 40 });
  const fresh = await capturePage(await openPage(t, browser, link, SMALL));
  assert.ok(!alike(earlier, fresh));
  await roundTrip();
  assert.deepEqual([...new Set(received.slice(mark).map(({ type }) => type))], ["pong"]);

  await setHidden(page, false);
  const look = () => capturePage(page);
  await pictureWhere("it catches up", look, (seen) => alike(seen, fresh));
});

test("a still picture is not drawn again, and asks for no frames", async (t) => {
  const server = await pausedServer(t, "table");
  const page = await newPage(t, browser, SMALL);
  await page.addInitScript(() => {
    const work = (window.work = { drawings: 0, framesAwaited: 0 });
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      work.drawings++;
      clear.call(this, mask);
    };
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (step) => {
      work.framesAwaited++;
      return request(() => (work.framesAwaited--, step()));
    };
  });
  await page.goto(server.present);
  await buttonOn(page, "Next").waitFor();
  const drawings = () => page.evaluate(() => window.work.drawings);
  const rests = () =>
    page.evaluate(() => {
      const { width, clientWidth } = document.querySelector("canvas");
      return width === clientWidth && window.work.framesAwaited === 0;
    });

  await until("it rests", rests);
  const resting = await drawings();
  await page.keyboard.press("?");
  await showsText(page, "#help", /Widen/);
  await until("it rests again", rests);
  assert.equal(await drawings(), resting, "words alone draw nothing");
  await server.command({ type: "clock", time: 1 });
  await until("a change is drawn", async () => (await drawings()) > resting);
});
