// The presenter's console in Chromium, and the words that only the presenter sees.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  SMALL,
  SMALL_PHONE,
  buttonOn,
  fingersOn,
  launchChromium,
  openPage,
  showsText,
} from "../support/browser.js";
import { scratchFolder, startServer } from "../support/programs.js";
import { until } from "../support/wait.js";

const LAPTOP = { viewport: { width: 640, height: 400 } };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function present(t, scene, device = LAPTOP) {
  const server = await startServer(t, scene);
  await server.command({ type: "clock", paused: true });
  const page = await openPage(t, browser, server.present, device);
  await page.waitForSelector("aside select");
  return { server, page, button: (name) => buttonOn(page, name) };
}

function sceneFile(scene) {
  const path = join(scratchFolder(), "scene.json");
  writeFileSync(path, JSON.stringify(scene));
  return path;
}

test("a slider sets its parameter, follows it, and leaves the arrows to the scene", async (t) => {
  const { server, page } = await present(t, "table");
  const slider = page.getByRole("slider", { name: "Radius of the circle" });
  const { width, height } = await slider.boundingBox();
  await slider.click({ position: { x: width - 1, y: height / 2 } });
  await server.stateWhere("it is at its end", ({ params }) => params.radius === 10);

  await server.command({ type: "set", name: "radius", value: 2.5 });
  await showsText(page, ".slider", /2\.50$/);
  assert.equal(await slider.inputValue(), "2.5");

  await page.keyboard.down("ArrowUp");
  await server.stateWhere("the scene has the key", ({ params }) => params.radius > 3);
});

test("a slider works from the keyboard", async (t) => {
  const { server, page } = await present(t, "keys");
  await page.getByRole("slider", { name: "y", exact: true }).press("End");
  await server.stateWhere("y is at its end", ({ params }) => params.y === 5);
  await showsText(page, ".slider + .slider", /5\.00$/);
  await page.keyboard.press("ArrowLeft");
  const { params } = await server.stateWhere("y steps back", (state) => state.params.y < 5);
  assert.deepEqual(params, { x: 0, y: 4.99 });
});

test("a button steps once for a click, a tap or a key", async (t) => {
  const { server, button } = await present(t, "hat", { ...LAPTOP, hasTouch: true });
  const { phi } = (await server.state()).camera;
  const up = button("Rotate Up");
  await up.click();
  await up.tap();
  await up.press("Enter");
  await up.press("Space");
  await up.evaluate((element) => element.click());
  await button("Perspective").click();
  const { camera } = await server.stateWhere("the last click counts", (state) => {
    return state.camera.projection === "perspective";
  });
  assert.equal(((camera.phi - phi) * (Math.PI / 180)).toFixed(3), "0.500");
});

test("a tap straight after a flick on the pad counts", async (t) => {
  const { server, page, button } = await present(t, "keys", SMALL_PHONE);
  const touch = await fingersOn(page);
  for (const wanted of [0, 1, 2]) {
    for (const places of [[[100, 200]], [[100, 220]], []]) await touch(...places);
    await button("Next").tap();
    await server.stateWhere("the cue shows", ({ cue }) => cue === wanted);
  }
});

test("a button is held until the mouse lets go, wherever that is", async (t) => {
  const { server, page, button } = await present(t, "turntable");
  const angle = async () => (await server.state()).params.angle;
  const resting = await angle();
  await button("Turn Right").hover();
  await page.mouse.down();
  await until("the figure turns", async () => (await angle()) !== resting);
  assert.equal(await page.locator("button.down").count(), 1);
  await page.mouse.move(10, 10);
  await page.mouse.up();
  await until("the figure stops", async () => (await angle()) === (await angle()));
  assert.equal(await page.locator("button.down").count(), 0);
});

test("the console is out of use while the server is away", async (t) => {
  const { server, page, button } = await present(t, "hat");
  await server.stop();
  await page.waitForSelector("aside[inert]");
  const again = await startServer(t, "hat", server);
  await page.waitForSelector("aside:not([inert])");
  await button("Perspective").click();
  const { scene } = await again.stateWhere("it works again", ({ camera }) => {
    return camera.projection === "perspective";
  });
  assert.equal(scene, "hat");
});

test("? lists the scene's controls, from the keyboard or the console, until Escape", async (t) => {
  const { page, button } = await present(t, "table");
  await page.keyboard.press("?");
  await showsText(page, "#help", /↑Widen the circle.*DragTurn the view/);
  await button("List the controls").click();
  await showsText(page, "#help", "");
  assert.equal(await page.isVisible("#help"), false);
  await button("List the controls").click();
  await showsText(page, "#help", /Widen/);
  await page.keyboard.press("Escape");
  await showsText(page, "#help", "");
});

test("choosing a lesson switches everyone, and the controls with it", async (t) => {
  const { server, page, button } = await present(t, "table");
  const viewer = await openPage(t, browser, server.join, SMALL);
  const lessons = await page.locator("option").allTextContents();
  assert.deepEqual(lessons.sort(), ["hat", "keys", "lookat", "mobile", "table", "turntable"]);

  await page.selectOption("select", "hat");
  await button("Rotate Left").waitFor();
  await until("the viewer follows", async () => (await viewer.title()).startsWith("The sombrero"));
  assert.equal(await page.getByRole("slider", { name: "Radius" }).count(), 0);

  await server.command({ type: "lesson", name: "keys" });
  await until("the menu follows", async () => (await page.inputValue("select")) === "keys");
});

test("a clicker works while a caption is being typed", async (t) => {
  const { server, page } = await present(t, "table");
  const caption = page.getByLabel("Caption for a new cue");
  await caption.pressSequentially("b. ");
  await caption.press("PageDown");
  const { blank } = await server.stateWhere("the cue shows", ({ cue }) => cue === 0);
  assert.deepEqual([blank, await caption.inputValue()], [false, "b. "]);
  const f5 = { code: "F5", key: "F5", bubbles: true, cancelable: true };
  const reloads = (field, key) => field.dispatchEvent(new KeyboardEvent("keydown", key));
  assert.equal(await caption.evaluate(reloads, f5), false);
});

test("a broken save is reported to the presenter alone, and never on a display", async (t) => {
  const path = sceneFile({ title: "First", nodes: [{ shape: "box" }], cues: [{ caption: "Later" }] });
  const { server, page } = await present(t, path);
  const viewer = await openPage(t, browser, server.join, SMALL);
  const display = await openPage(t, browser, `${server.join}?display#key=${server.key}`, SMALL);

  writeFileSync(path, JSON.stringify({ nodes: [{ shape: "bax" }] }));
  await showsText(page, "#notice", /scene\.json:1:\d+: .*did you mean "box"/);
  await display.keyboard.press("?");
  // Once it shows a later change, a page has had a frame in which to show a notice, or a list.
  await server.command({ type: "cue", to: 0 });
  for (const other of [viewer, display]) {
    await showsText(other, "#caption", "Later");
    assert.deepEqual(await other.locator("#notice, #help").allTextContents(), ["", ""]);
    assert.equal(await other.title(), "First - Scenecast");
  }
  assert.equal(await display.locator("aside").count(), 0);

  writeFileSync(path, JSON.stringify({ title: "Second", nodes: [{ shape: "cone" }] }));
  await showsText(page, "#notice", "");
  await until("the display follows", async () => (await display.title()).startsWith("Second"));
});

test("an author's words stay text, in any script", async (t) => {
  const words = '<img src=x> &amp; "é" 球 قطر';
  const scene = {
    title: words,
    params: { size: { value: 1, min: 0, max: 2, label: words } },
    nodes: [{ shape: "box", size: "size" }],
    buttons: { [words]: { set: { size: 2 }, label: words } },
  };
  const path = sceneFile(scene);
  const { server, page, button } = await present(t, path);
  await button(words).click();
  await server.stateWhere("the button works", ({ params }) => params.size === 2);
  await page.keyboard.press("?");
  await showsText(page, "#help dd", words);
  await showsText(page, ".slider span", words);
  assert.equal(await page.title(), `${words} - Scenecast`);

  writeFileSync(path, JSON.stringify({ ...scene, "<img src=x>": 1 }));
  await showsText(page, "#notice", /<img src=x>/);
  assert.equal(await page.locator("img").count(), 0);
});
