// One lecture, from arriving to handing over. The wall is a native window with the clicker, the
// presenter holds a phone, and the audience has a phone and two laptops. It is given twice: at the
// server, and with every screen on a relay.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  SMALL_PHONE,
  buttonOn,
  capturePage,
  fingersOn,
  launchChromium,
  newPage,
  openPage,
  reachState,
  setHidden,
  showsText,
  tapSockets,
} from "../support/browser.js";
import { startDesktop } from "../support/desktop.js";
import {
  PLATE,
  alike,
  coverage,
  decodePicture,
  findPlate,
  pictureWhere,
} from "../support/picture.js";
import { scratchFolder, startServer } from "../support/programs.js";
import { startRelayed } from "../support/relays.js";
import { findPatch, scanQr } from "../support/sight.js";
import { assertNear, join as joinBySocket } from "../support/socket.js";
import { until } from "../support/wait.js";

const NOTE = "The examiner likes quokkas";
const CHOSEN_NAME = "أمل Zoë";
const PASSED_NAME = "Wombat Пётр";
const WIDE = { viewport: { width: 480, height: 270 } };

/** The ball is the only green thing, and the post the only blue one. */
const SCENE = JSON.stringify({
  title: "Orbits",
  params: { lift: { value: 0, min: -1, max: 1, label: "Lift" } },
  camera: { target: [0, 0, 0], distance: 9, theta: 90, phi: 10, fov: 45 },
  nodes: [
    {
      name: "ball",
      shape: "sphere",
      size: 2,
      color: "#20c020",
      position: ["2*cos(t)", "lift", "sin(t)"],
    },
    { name: "post", label: "Ось", shape: "box", color: "#3050ff", position: [0, -2, 0] },
  ],
  keys: { ArrowUp: { hold: { lift: 0.1 }, label: "Rise" } },
  buttons: { Level: { set: { lift: 0 } } },
  cues: [
    { caption: "At rest", notes: NOTE, time: 0, paused: true },
    { caption: "Κύκλος", time: 1, camera: { theta: 60 }, set: { lift: 0.5 }, highlight: "ball" },
    { caption: "From above", time: 2, camera: { phi: 70 }, highlight: null },
  ],
});
const CAPTIONS = JSON.parse(SCENE).cues.map(({ caption }) => caption);

const findBall = (picture) => findPatch(picture, (r, g, b) => g > 60 && g > 1.6 * Math.max(r, b));
const findDot = (picture) => findPatch(picture, (r, g, b) => r > 240 && g < 70 && b < 70);
const findBrightPost = (picture) =>
  findPatch(picture, (r, g, b) => b > 150 && b > 2 * Math.max(r, g));
const ballIsLeft = (left) => (picture) =>
  Math.sign(findBall(picture)?.x - picture.width / 2) === (left ? -1 : 1);
const near = (a, b) => Math.abs(a - b) < 0.01;

/** The picture alone, without a console beside it. */
const captureScene = async (page) => decodePicture(await page.locator("main").screenshot());

/** A seat whose `heard()` gives every message and download that it has been sent, as text. */
async function takeSeat(t, browser, device) {
  const page = await newPage(t, browser, device);
  const wire = tapSockets(page);
  const downloads = [];
  page.on("requestfinished", (request) => downloads.push(request.url()));
  async function heard() {
    const fetchText = async (url) => (await fetch(url.replace("hall.test", "127.0.0.1"))).text();
    const files = await Promise.all(downloads.filter((url) => /^http/.test(url)).map(fetchText));
    return JSON.stringify(wire.received) + files.join();
  }
  return Object.assign(page, { heard });
}

async function openHall(t, serve) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "orbits.json"), SCENE);
  const [server, desktop, browser] = await Promise.all([
    serve(t, join(folder, "orbits.json")),
    startDesktop(t),
    launchChromium(),
  ]);
  await server.command({ type: "clock", time: 0, paused: true });
  const wall = await desktop.openWindow(server.present);
  const audience = [];
  for (const device of [SMALL_PHONE, WIDE, WIDE]) audience.push(await takeSeat(t, browser, device));
  const phone = await newPage(t, browser, SMALL_PHONE);
  t.after(() => browser.close());
  return {
    folder,
    server,
    browser,
    wall,
    audience,
    phone,
    phoneWire: tapSockets(phone),
    touch: await fingersOn(phone),
    tap: (name) => buttonOn(phone, name).tap(),
    press: (...keys) => desktop.xdotool("key", ...keys),
    wallWhere: (what, holds) => pictureWhere(what, wall.capture, holds),
    /** The wall, then a tall screen and a wide one. */
    screens: [wall.capture, () => captureScene(audience[0]), () => captureScene(audience[1])],
  };
}

const everyScreen = ({ screens }, what, holds) =>
  Promise.all(screens.map((capture, i) => pictureWhere(`${what} on screen ${i}`, capture, holds)));

async function arrive(t, { server, browser, wall, audience, phone, press, wallWhere }) {
  const scanWall = () => until("the wall has a QR code", async () => scanQr(await wall.capture()));
  const putAway = () => wallWhere("the code is put away", findBall);
  assert.equal(scanQr(await putAway()), "");

  await press("p");
  const pairing = await scanWall();
  assert.ok(pairing.startsWith(`${server.join}#pair=`) && !pairing.includes(server.key));
  await phone.goto(pairing.replace("127.0.0.1", "hall.test"));
  await buttonOn(phone, "Next").waitFor();
  assert.equal(new URL(phone.url()).hash, "");
  await putAway();

  const latecomer = await openPage(t, browser, pairing, WIDE);
  await buttonOn(latecomer, "Raise hand").waitFor();
  await latecomer.close();
  await showsText(phone, "section .place", "0 people are here");

  await press("j");
  const link = await scanWall();
  assert.equal(link, server.join);
  const empty = await wall.capture();
  const [scanner, neighbour, typist] = audience;
  await scanner.goto(link);
  await neighbour.goto(link);
  const code = new URL(link).pathname.slice(1, -1).toLowerCase();
  await typist.goto(`http://hall.test:${server.port}`);
  await typist.getByLabel("The code on the screen").fill(`${code.slice(0, 4)}-${code.slice(4)}`);
  await typist.keyboard.press("Enter");
  for (const page of audience) await reachState(page, "live");
  await showsText(phone, "#card-text", /\n3 joined$/);
  await wallWhere("the count climbs", (seen) => !seen.data.equals(empty.data));
  assert.equal(await scanner.isVisible("#card"), false);
  await press("j");
  await putAway();
}

async function step(hall) {
  const { server, folder, audience, phone, press, tap, wallWhere } = hall;
  const captioned = (cue) =>
    Promise.all(audience.map((page) => showsText(page, "#caption", CAPTIONS[cue])));
  const atMiddleCue = ({ camera, params, time, selected }) =>
    [camera.theta, camera.phi, params.lift, time, selected].join() === "60,10,0.5,1,ball";

  await press("Next");
  await captioned(0);
  await showsText(phone, ".notes", NOTE);
  await press("F5", "Escape", "Next");
  await captioned(1);
  await server.stateWhere("the cue has eased in", atMiddleCue);
  const { nodes } = await server.state();
  await tap("Next");
  await captioned(2);
  await server.stateWhere("the view is from above", ({ camera }) => camera.phi === 70);
  await press("Prior");
  await captioned(1);
  assert.deepEqual((await server.stateWhere("it is as before", atMiddleCue)).nodes, nodes);

  for (const key of ["b", "period"]) {
    await press(key);
    await everyScreen(hall, "it is blank", (seen) => !findBall(seen) && coverage(seen) < 0.05);
    await press(key);
    await wallWhere("it is back", findBall);
  }

  await phone.getByLabel("Caption for a new cue").fill("Saved");
  await tap("Save this view");
  await showsText(phone, ".script .place", /of 4/);
  assert.match(readFileSync(join(folder, "orbits.cues.json"), "utf8"), /"Saved"/);
  assert.equal(readFileSync(join(folder, "orbits.json"), "utf8"), SCENE);
  await server.command({ type: "cue", to: 0 });
  await server.stateWhere("a jump undoes the later cues", ({ camera, params, time, selected }) => {
    return camera.theta === 90 && params.lift === 0 && time === 0 && !selected;
  });
}

async function controlTime(hall) {
  const { server, phone, tap } = hall;
  await phone.getByRole("slider", { name: "Seconds" }).fill("3");
  await everyScreen(hall, "the ball has gone round", ballIsLeft(true));
  for (const [button, holds] of [
    ["Step forward", ({ time }) => near(time, 3.05)],
    ["Step back", ({ time }) => near(time, 3)],
    ["Faster", ({ speed }) => speed === 2],
    ["Slower", ({ speed }) => speed === 1],
    ["Reverse", ({ speed }) => speed === -1],
    ["Play", ({ time }) => time < 2.9],
    ["Pause", ({ paused }) => paused],
    ["Reverse", ({ speed }) => speed === 1],
    ["Restart", ({ time }) => time === 0],
  ]) {
    await tap(button);
    await server.stateWhere(`${button} has worked`, holds);
  }
  await everyScreen(hall, "the ball is back", ballIsLeft(false));
}

async function walkAround({ server, phone, phoneWire, touch, tap }) {
  const cameraWhere = (what, holds) => server.stateWhere(what, ({ camera }) => holds(camera));
  async function stroke(from, to) {
    for (const places of [from, to, []]) await touch(...places.map((x) => [x, 150]));
  }
  await stroke([100], [132]);
  await cameraWhere("a drag turns", ({ theta }) => near(theta, 126));
  await stroke([120, 200], [80, 240]);
  await cameraWhere("a pinch comes nearer", ({ distance }) => distance < 5);
  await stroke([80, 160], [140, 220]);
  await cameraWhere("two fingers pan", ({ target }) => Math.hypot(...target) > 0.5);
  await phone.getByRole("slider", { name: "Lift" }).fill("-1");
  await server.stateWhere("the slider works", ({ params }) => params.lift === -1);

  // The phone locks with one finger on a key and another on the pad, and neither is seen to lift.
  await buttonOn(phone, "Rise").scrollIntoViewIfNeeded();
  const { x, y } = await buttonOn(phone, "Rise").boundingBox();
  const key = [x + 20, y + 20];
  await touch(key);
  await touch(key, [100, 150]);
  await touch(key, [116, 150]);
  await server.stateWhere("both fingers count", ({ params, camera }) => {
    return params.lift > -1 && near(camera.theta, 144);
  });
  await setHidden(phone, true);
  await until("the key is let go", async () => {
    await server.command({ type: "set", name: "lift", value: 0.25 });
    return (await server.state()).params.lift === 0.25;
  });

  const [sent, received] = [phoneWire.sent.length, phoneWire.received.length];
  await setHidden(phone, false);
  const isState = ({ type }) => type === "state";
  await until("it wakes", () => phoneWire.received.slice(received).some(isState));
  await touch(key, [200, 150]);
  await touch();
  await tap("Level");
  const { camera } = await server.stateWhere("it still presents", ({ params }) => params.lift === 0);
  assertNear(camera.theta, 144, 0.01);
  const isStale = ({ type, down }) => type === "drag" || (type === "key" && down);
  assert.deepEqual(phoneWire.sent.slice(sent).filter(isStale), []);

  await server.command({ type: "cue", to: 0 });
  await cameraWhere("the cue is back", ({ theta, distance }) => theta === 90 && distance === 9);
}

async function point(hall) {
  const { server, phone, phoneWire, audience, tap } = hall;
  const ball = await until("the phone shows the ball at rest", async () => {
    const [first, second] = [await captureScene(phone), await captureScene(phone)];
    return alike(first, second) && findBall(second);
  });
  const dotOnBall = (left) => (seen) => {
    if (!ballIsLeft(left)(seen)) return false;
    const [dot, { x, y, radius }] = [findDot(seen), findBall(seen)];
    return dot && Math.hypot(dot.x - x, dot.y - y) < radius / 2;
  };
  await tap("Laser");
  await phone.touchscreen.tap(ball.x, ball.y);
  await everyScreen(hall, "the dot is on the ball", dotOnBall(false));
  await server.command({ type: "clock", time: 2.5 });
  await everyScreen(hall, "the dot has gone with it", dotOnBall(true));
  await tap("Laser");
  await server.command({ type: "clock", time: 0 });
  await everyScreen(hall, "the dot is gone", (seen) => !findDot(seen) && findBrightPost(seen));

  // On a busy machine, a tap can last too long to be one.
  await until("a tap highlights the ball", async () => {
    await phone.touchscreen.tap(ball.x, ball.y);
    await captureScene(phone);
    return phoneWire.sent.some(({ type }) => type === "select");
  });
  await server.stateWhere("it is selected", ({ selected }) => selected === "ball");
  await everyScreen(hall, "the rest is dim", (seen) => findBall(seen) && !findBrightPost(seen));
  await server.command({ type: "select", node: null });

  const label = audience[1].getByText("Ось");
  await server.command({ type: "set", name: "camera.target.x", value: 2 });
  await pictureWhere("the label stays with its node", hall.screens[2], async (seen) => {
    const [post, { x, width }] = [findBrightPost(seen), await label.boundingBox()];
    return post?.x < 0.4 * seen.width && Math.abs(x + width / 2 - post.x) < post.radius;
  });
  await server.command({ type: "set", name: "camera.target.x", value: 0 });
  await everyScreen(hall, "the view is back", (seen) => {
    return Math.abs(findBrightPost(seen)?.x - seen.width / 2) < 2;
  });
}

async function dragAcross(page, dx) {
  await page.mouse.move(100, 120);
  await page.mouse.down();
  await page.mouse.move(100 + dx, 120, { steps: 2 });
  await page.mouse.up();
}

async function letThemLook({ server, audience, tap }) {
  const [, wanderer, follower] = audience;
  const back = buttonOn(wanderer, "Back to presenter");
  const ballOn = async (page) => findBall(await capturePage(page))?.x;
  const follows = () =>
    until("both see the same", async () => {
      return alike(await capturePage(wanderer), await capturePage(follower));
    });

  await dragAcross(wanderer, WIDE.viewport.width / 2);
  await until("one sees it from behind", async () => (await ballOn(wanderer)) < 220);
  assert.ok((await ballOn(follower)) > 260);
  assert.equal((await server.state()).camera.theta, 90);
  await server.command({ type: "clock", time: 3 });
  await until("time is still shared", async () => (await ballOn(wanderer)) > 260);
  await back.click();
  await follows();

  await dragAcross(wanderer, 100);
  await back.waitFor();
  await tap("Call back everyone who is looking around");
  await back.waitFor({ state: "hidden" });
  await follows();

  await dragAcross(wanderer, 100);
  await back.waitFor();
  await tap("Lock view");
  await back.waitFor({ state: "hidden" });
  await until("a drag is answered", async () => {
    await dragAcross(wanderer, 100);
    return /locked/.test(await wanderer.textContent("#hint"));
  });
  assert.equal(await back.isVisible(), false);
  await tap("Lock view");
}

async function handOver({ server, audience, phone, wall, tap, touch, wallWhere }) {
  const [passed, chosen, other] = audience;
  const quiet = await wallWhere("the wall has caught up", ballIsLeft(true));
  assert.equal(findPlate(quiet, PLATE.alert), null);
  for (const [page, name] of [
    [passed, PASSED_NAME],
    [chosen, CHOSEN_NAME],
  ]) {
    await buttonOn(page, "Raise hand").click();
    await page.getByLabel("Your name").fill(name);
    await page.keyboard.press("Enter");
    await buttonOn(phone, `Lend control to ${name}`).waitFor();
  }
  assert.ok(alike(await wall.capture(), quiet), "no name is on the wall yet");

  await tap(`Lend control to ${CHOSEN_NAME}`);
  await showsText(chosen, "#top", "You are driving");
  await showsText(other, "#top", /A student.? is driving/);
  await wallWhere("the wall says who drives", (seen) => findPlate(seen, PLATE.alert));
  await chosen.keyboard.press("PageDown");
  await chosen.getByRole("slider", { name: "Lift" }).fill("1");
  assert.equal(await chosen.locator("aside button").count(), 2, "only the scene's own");
  await dragAcross(chosen, 60);
  const driven = await server.stateWhere("the student drives", ({ params, camera }) => {
    return params.lift === 1 && camera.theta > 120;
  });
  assert.equal(driven.cue, 0);

  for (const places of [[[100, 200]], [[100, 220]], []]) await touch(...places);
  await server.stateWhere("the presenter's touch takes it back", ({ driver }) => driver === null);
  await chosen.locator("aside").waitFor({ state: "hidden" });
  await wallWhere("the banner goes", (seen) => !findPlate(seen, PLATE.alert));
  await tap("Restore my view");
  await server.stateWhere("the view is restored", ({ params, camera }) => {
    return params.lift === 0 && near(camera.theta, 90) && near(camera.phi, 10);
  });
}

async function keepSecrets({ server, audience, phoneWire }, display) {
  const secrets = [NOTE, PASSED_NAME, CHOSEN_NAME, server.key];
  const within = (text) => secrets.filter((secret) => text.includes(secret));
  assert.deepEqual(within(JSON.stringify(phoneWire.received)), secrets);
  const [, chosen] = audience;
  for (const page of audience) {
    const heard = await page.heard();
    assert.ok(heard.includes(CAPTIONS[1]) && heard.includes("Ось"), "messages and files are seen");
    const others = within(heard).filter((secret) => page !== chosen || secret !== CHOSEN_NAME);
    assert.deepEqual(others, []);
  }
  assert.deepEqual(within(JSON.stringify(await server.state())), []);
  assert.deepEqual(within(display.texts.join()), [CHOSEN_NAME]);
}

async function giveLecture(t, serve) {
  const hall = await openHall(t, serve);
  const display = await joinBySocket(t, hall.server, { display: true });
  const parts = {
    "everyone arrives, and the presenter pairs a phone": () => arrive(t, hall),
    "a clicker steps through the cues": () => step(hall),
    "the phone controls time": () => controlTime(hall),
    "the phone is a remote, even if it locks mid-gesture": () => walkAround(hall),
    "the laser, a highlight and a label are right on every screen": () => point(hall),
    "students look around, and are called back": () => letThemLook(hall),
    "a student drives, until the presenter takes it back": () => handOver(hall),
    "the audience was sent no note and no name": () => keepSecrets(hall, display),
  };
  // Each part goes on from where the last left off, so none is tried after a failure.
  let going = true;
  for (const [name, part] of Object.entries(parts)) {
    await t.test(name, { skip: !going }, async () => {
      going = false;
      await part();
      going = true;
    });
  }
}

test("a whole lecture", (t) => giveLecture(t, startServer));
test("a whole lecture through a relay", (t) => giveLecture(t, startRelayed));
