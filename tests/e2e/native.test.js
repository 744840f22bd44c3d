// The native viewer on an X display, worked with a real pointer and keyboard.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NO_DISPLAY, SCREEN, WINDOW, screenshot, startDesktop } from "../support/desktop.js";
import {
  PLATE,
  alike,
  coverage,
  difference,
  findPlate,
  pictureWhere,
  readPicture,
} from "../support/picture.js";
import { launch, program, run, scratchFolder, startServer } from "../support/programs.js";
import { until } from "../support/wait.js";

const near = (a, b) => Math.abs(a - b) < 0.01;
const view = (t, args, options) => run(t, "scenecast-view", args, { env: NO_DISPLAY, ...options });

/** A presenter's window on a paused scene. */
async function present(t, scene, args) {
  const [server, desktop] = await Promise.all([startServer(t, scene), startDesktop(t)]);
  await server.command({ type: "clock", time: 4, paused: true });
  const { camera: start } = await server.state();
  const window = await desktop.openWindow(server.present, args);
  const cameraWhere = async (what, holds) =>
    (await server.stateWhere(what, ({ camera }) => holds(camera))).camera;
  return { server, desktop, window, start, cameraWhere, xdotool: desktop.xdotool };
}

test("drags and the wheel move the camera", async (t) => {
  const { window, xdotool, start, cameraWhere } = await present(t, "table");
  const turned = ({ theta, phi }) => near(theta, start.theta + 90) && near(phi, start.phi + 9);
  const far = 2 * start.distance;
  const nearer = far / 1.1;
  const raised = start.target[1] + far / 10;

  await window.drag(WINDOW.width / 4, WINDOW.width / 40);
  await cameraWhere("a drag turns", turned);
  await window.drag(0, WINDOW.width / 4, { modifier: "shift" });
  await cameraWhere("a Shift-drag backs away", ({ distance }) => near(distance, far));
  await window.drag(0, WINDOW.width / 10, { modifier: "alt" });
  await cameraWhere("an Alt-drag rises", ({ target }) => near(target[1], raised));
  await xdotool("click", 4);
  await cameraWhere("the wheel comes nearer", ({ distance }) => near(distance, nearer));
  await xdotool("keydown", "alt", "click", 5, "keyup", "alt");
  await cameraWhere("Alt and the wheel rise", ({ target }) => near(target[1], raised + nearer / 10));

  await window.drag(WINDOW.width / 10, 0, { button: 3 });
  const panned = ({ target }) => near(Math.hypot(target[0], target[2]), nearer / 10);
  const camera = await cameraWhere("a right-drag pans", panned);
  assert.ok(turned(camera) && near(camera.distance, nearer));
});

test("a Shift-drag made during a stall is still a Shift-drag", async (t) => {
  const { window, start, cameraWhere } = await present(t, "table");
  window.child.kill("SIGSTOP");
  await window.drag(0, WINDOW.width / 4, { modifier: "shift" });
  window.child.kill("SIGCONT");
  const doubled = ({ distance }) => near(distance, 2 * start.distance);
  assert.equal((await cameraWhere("it backs away", doubled)).phi, start.phi);
});

test("held keys move the scene until they are released, or the focus leaves", async (t) => {
  const { server, desktop, window, xdotool } = await present(t, "keys");
  // Only a key that is held can move the player from where it is put.
  async function staysAtOrigin() {
    await server.command({ type: "set", name: "x", value: 0 });
    await server.command({ type: "set", name: "y", value: 0 });
    const { params } = await server.state();
    return params.x === 0 && params.y === 0;
  }

  await xdotool("keydown", "Right", "keydown", "Up");
  await server.stateWhere("it moves both ways", ({ params }) => params.x > 0.2 && params.y > 0.2);
  await xdotool("keyup", "Right", "keyup", "Up", "key", "space");
  await server.stateWhere("it rests at the origin", ({ params }) => !params.x && !params.y);

  const other = await desktop.openWindow(server.join);
  await window.focus();
  await xdotool("keydown", "Left");
  await server.stateWhere("it moves left", ({ params }) => params.x < -0.2);
  await other.focus();
  await until("the key is let go", staysAtOrigin);
  assert.equal((await server.state()).viewers, 2);
});

test("the picture follows the window's size, into full screen and back", async (t) => {
  const { server, window, xdotool } = await present(t, "keys", ["--no-overlay"]);
  async function showsAt(size) {
    const expected = await screenshot(t, server.join, size);
    const what = `the picture is ${size.width}x${size.height}`;
    await pictureWhere(what, window.capture, (seen) => alike(seen, expected));
  }
  const tall = { width: 240, height: 420 };
  await showsAt(WINDOW);
  await xdotool("windowsize", window.id, tall.width, tall.height);
  await showsAt(tall);
  await xdotool("key", "F11");
  await showsAt(SCREEN);
  await xdotool("key", "F11");
  await showsAt(tall);
  assert.equal(window.output.stderr, "");
});

test("in full screen, the buttons come and go with the cursor", async (t) => {
  const { server, window } = await present(t, "hat", ["--fullscreen"]);
  const bare = await screenshot(t, server.join, SCREEN);
  await pictureWhere("the scene is alone", window.capture, (seen) => alike(seen, bare));
  let x = 0;
  const pointAndLook = () => window.pointAt(10 + (x++ % 2), 10).then(window.capture);
  const seen = await pictureWhere("buttons show", pointAndLook, (picture) => !alike(picture, bare));
  assert.ok(findPlate(seen, PLATE.button));
});

test("Escape does not quit; Ctrl+Q and closing the window do", async (t) => {
  const { server, desktop, window, xdotool } = await present(t, "keys");
  await xdotool("key", "Escape", "keydown", "Up");
  await server.stateWhere("the window still drives", ({ params }) => params.y > 0);
  await xdotool("keyup", "Up", "key", "ctrl+q");
  assert.equal((await window.exited).code, 0);

  const second = await desktop.openWindow(server.join);
  await xdotool("key", "super+F12");
  assert.equal((await second.exited).code, 0);
});

test("a scene's button is down while the mouse holds it", async (t) => {
  const { server, window, xdotool, start } = await present(t, "turntable");
  const shown = (color) => async () => findPlate(await window.capture(), color);
  const row = await until("the buttons show", async () => {
    const { width, height, data } = await window.capture();
    const foot = Math.round(height * 0.88);
    const strip = { width, height: height - foot, data: data.subarray(4 * width * foot) };
    const box = findPlate(strip, PLATE.button);
    return box && { right: box.right, middle: foot + (box.top + box.bottom) / 2 };
  });
  const angle = async () => (await server.state()).params.angle;
  const resting = await angle();

  await window.pointAt(row.right - 10, row.middle);
  await xdotool("mousedown", 1);
  await until("it looks pressed", shown(PLATE.pressed));
  await until("the figure turns", async () => (await angle()) !== resting);
  await xdotool("mouseup", 1);
  await until("the figure stops", async () => (await angle()) === (await angle()));
  await until("it looks released", async () => !(await shown(PLATE.pressed)()));
  assert.deepEqual((await server.state()).camera, start);
});

test("? shows the controls, and ? or Escape hides them", async (t) => {
  const { server, window, xdotool } = await present(t, "keys");
  const bare = await screenshot(t, server.join, { ...WINDOW, overlay: true });
  for (const closer of ["question", "Escape"]) {
    await xdotool("key", "question");
    await pictureWhere("the list shows", window.capture, (seen) => difference(seen, bare) > 0.1);
    await xdotool("key", closer);
    await pictureWhere("the list is gone", window.capture, (seen) => alike(seen, bare));
  }
  assert.equal(await window.title(), "Keys held down - Scenecast");
});

test("the controls leave the connection's notice clear", async (t) => {
  const { server, window, xdotool } = await present(t, "keys");
  await server.stop();
  const warned = await pictureWhere("it warns", window.capture, (seen) =>
    findPlate(seen, PLATE.alert),
  );
  await xdotool("key", "question");
  const listed = await pictureWhere("the list shows", window.capture, (seen) => !alike(seen, warned));
  assert.deepEqual(findPlate(listed, PLATE.alert), findPlate(warned, PLATE.alert));
});

test("a clicker steps and blanks, and its F5 and Escape do nothing", async (t) => {
  const { server, window, xdotool } = await present(t, "table", ["--fullscreen"]);
  await xdotool("key", "Next", "Next", "F5", "Escape", "shift+F5", "Prior", "period");
  const { cue } = await server.stateWhere("it blanks", ({ blank }) => blank);
  assert.equal(cue, 0);
  const black = (seen) => seen.data[0] === 0 && coverage(seen) === 0;
  assert.equal((await pictureWhere("all is black", window.capture, black)).width, SCREEN.width);
  await xdotool("key", "b");
  await pictureWhere("the scene is back", window.capture, (seen) => coverage(seen) > 0.1);
});

test("a click highlights, or with the laser in hand leaves a dot", async (t) => {
  const { server, window, xdotool } = await present(t, "table");
  const reddish = ({ data }) =>
    data.some((red, at) => at % 4 === 0 && red === 255 && data[at + 1] < 60 && data[at + 2] < 60);
  await window.pointAt(WINDOW.width / 8, WINDOW.height * 0.7);
  await xdotool("click", 1);
  await server.stateWhere("the floor is highlighted", ({ selected }) => selected === "floor");
  assert.ok(!reddish(await window.capture()));
  await xdotool("key", "l", "click", 1);
  await pictureWhere("the dot shows", window.capture, reddish);
  await xdotool("key", "l");
  await pictureWhere("the dot goes", window.capture, (seen) => !reddish(seen));
  assert.equal((await server.state()).selected, "floor");
});

test("Ctrl and a digit switch the lesson", async (t) => {
  const { server, window, xdotool } = await present(t, "keys");
  const title = await window.title();
  await xdotool("key", "ctrl+9", "key", "3", "key", "ctrl+2");
  await server.stateWhere("the lesson changes", ({ scene }) => scene !== "keys");
  await until("the title follows", async () => (await window.title()) !== title);
  assert.equal((await server.state()).scene, "hat");
  await xdotool("key", "ctrl+1");
  await server.stateWhere("the first scene is back", ({ scene }) => scene === "keys");
});

test("a viewer's window drives nothing, but looks around until its button is clicked", async (t) => {
  const [server, desktop] = await Promise.all([startServer(t, "keys"), startDesktop(t)]);
  await server.command({ type: "clock", paused: true });
  const window = await desktop.openWindow(server.join);
  const before = await server.state();
  const bare = await screenshot(t, server.join, { ...WINDOW, overlay: true });
  await desktop.xdotool("key", "ctrl+2", "key", "Up");
  await window.drag(50, 0);
  const button = await until("the way back shows", async () =>
    findPlate(await window.capture(), PLATE.pressed),
  );
  const { scene, camera, params } = await server.state();
  assert.deepEqual([scene, camera, params], [before.scene, before.camera, before.params]);

  await window.pointAt((button.left + button.right) / 2, (button.top + button.bottom) / 2);
  await desktop.xdotool("click", 1);
  await pictureWhere("it follows again", window.capture, (seen) => alike(seen, bare));
});

test("without its server the window animates on, says so, and reconnects", async (t) => {
  const [server, desktop] = await Promise.all([startServer(t, "turntable"), startDesktop(t)]);
  const window = await desktop.openWindow(server.present);
  const warned = (picture) => findPlate(picture, PLATE.alert);

  await server.stop();
  const first = await pictureWhere("it says so", window.capture, warned);
  await pictureWhere("it moves on", window.capture, (seen) => warned(seen) && !alike(seen, first));
  assert.match(window.output.stderr, /^scenecast-view: no connection to 127\.0\.0\.1:\d+ .*\n$/);

  const again = await startServer(t, "turntable", server);
  await pictureWhere("the warning goes", window.capture, (seen) => !warned(seen));
  const { distance } = (await again.state()).camera;
  await window.drag(0, WINDOW.width / 4, { button: 3 });
  await again.stateWhere("it presents again", ({ camera }) => !near(camera.distance, distance));
});

test("a window opened before its server waits for it", async (t) => {
  const [server, desktop] = await Promise.all([startServer(t, "keys"), startDesktop(t)]);
  await server.stop();
  const args = [server.join, "--size", "200x150"];
  const viewer = launch(t, program("scenecast-view"), args, { env: desktop.env });
  await until("it says so", () => viewer.output.stderr.includes("trying again"));
  await startServer(t, "keys", server);
  assert.equal(await (await desktop.findWindow()).title(), "Keys held down - Scenecast");
});

test("scenecast --window presents, with the key in nobody's arguments", async (t) => {
  const desktop = await startDesktop(t);
  const server = await startServer(t, "keys", { args: ["--window"], env: desktop.env });
  const window = await desktop.findWindow();
  const pid = await desktop.xdotool("getwindowpid", window.id);
  for (const process of [pid, server.child.pid])
    assert.ok(!readFileSync(`/proc/${process}/cmdline`, "utf8").includes(server.key));

  await window.focus();
  await desktop.xdotool("keydown", "Up");
  await server.stateWhere("the window drives", ({ params }) => params.y > 0);
  // The window shares the server's output, so this waits for both to end.
  const { code, stderr } = await server.stop("SIGINT");
  assert.equal(code, 0);
  assert.ok(!stderr.includes(server.key));
});

test("--screenshot saves the same picture with and without a display, in silence", async (t) => {
  const [server, desktop] = await Promise.all([startServer(t, "hat"), startDesktop(t)]);
  const pictures = [];
  for (const env of [NO_DISPLAY, desktop.env]) {
    const path = join(scratchFolder(), "hat.png");
    const args = [server.join, "--size", "900x200", "--screenshot", path];
    assert.deepEqual(await view(t, args, { env }), {
      code: 0,
      signal: null,
      stdout: "",
      stderr: "",
    });
    pictures.push(readPicture(path));
  }
  assert.deepEqual([pictures[0].width, pictures[0].height], [900, 200]);
  assert.ok(coverage(pictures[0]) > 0.02);
  assert.ok(alike(...pictures));
});

test("a link works as printed, as typed, and on standard input", async (t) => {
  const server = await startServer(t, "hat");
  const typed = server.join.replace("http://", "").replace(/\/$/, "");
  for (const [link, input] of [
    [server.present],
    [typed],
    [` ${server.join}?display `],
    ["-", `${server.present}\r\n`],
  ]) {
    const path = join(scratchFolder(), "hat.png");
    const { stderr } = await view(t, [link, "--size", "64x48", "--screenshot", path], { input });
    assert.ok(existsSync(path), `${link}: ${stderr}`);
  }
});

test("a mistake gets one clear line, which never holds the key", async (t) => {
  const [server, gone] = await Promise.all([startServer(t, "hat"), startServer(t, "keys")]);
  await gone.stop();
  const link = server.present;
  const save = ["--screenshot", join(scratchFolder(), "never.png")];
  const elsewhere = new URL(`/22222222/#key=${server.key}`, link).href;
  const mistakes = [
    [[], 2, /expected one LINK, got 0/],
    [[link, link], 2, /expected one LINK, got 2/],
    [[link, "--fulscreen"], 2, /unknown option --fulscreen/],
    [[link, "-xyz"], 2, /unknown option -xyz/],
    [[link, "--size"], 2, /--size needs a value/],
    [[link, "--size", "0x9"], 2, /--size: expected WxH/],
    [["-"], 2, /no link on standard input/],
    [[new URL(link).origin], 2, /no room code/],
    [["http://127.0.0.1:99999/CODE/"], 2, /expected a link such as/],
    [[link], 1, /no display.*--screenshot/],
    [[elsewhere, ...save], 1, /check its room code/],
    [[gone.present, ...save], 1, /no connection to 127\.0\.0\.1:\d+ /],
    [[link, "--screenshot", join(scratchFolder(), "no/such.png")], 1, /cannot save .*such\.png/],
  ];
  const results = await Promise.all(mistakes.map(([args]) => view(t, args)));
  results.forEach(({ code, stderr }, i) => {
    const [, status, message] = mistakes[i];
    assert.match(stderr, /^scenecast-view: .*\n(Try .*\n)?$/);
    assert.match(stderr, message);
    assert.equal(code, status, stderr);
    assert.ok(!stderr.includes(server.key));
  });
});
