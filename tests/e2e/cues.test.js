// Stepping through cues, controlling time, and saving views.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import test from "node:test";
import { launch, program, ROOT, run, scratchFolder, startServer } from "../support/programs.js";
import { assertNear, CHANNEL, join, present } from "../support/socket.js";
import { postFile, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const SCENE = {
  params: { radius: { value: 4, min: 0, max: 10 }, turn: { value: 0, min: "-tau", max: "tau" } },
  camera: { distance: 16, theta: 10, phi: 0, target: [0, 0, 0] },
  nodes: [{ name: "hub" }, { name: "moon", shape: "sphere", position: ["radius", "t", 0] }],
  cues: [
    { caption: "One", notes: "Ask why.", time: 2, paused: true, camera: { theta: 350 } },
    { caption: "Two", set: { radius: 8 }, highlight: "moon", speed: 2 },
    { time: 5, camera: { target: [1, 2, 3], projection: "orthographic" } },
    { caption: "Four", set: { radius: 1 }, highlight: null, camera: { fov: 30 } },
  ],
};

async function serve(t, scene = SCENE) {
  const file = save("orbit.json", JSON.stringify(scene));
  return { ...(await startServer(t, file)), file, cuesFile: file.replace(/json$/, "cues.json") };
}

const cue = (to) => ({ type: "cue", to });
const set = (name, value) => ({ type: "set", name, value });
const press = (code) => ({ type: "key", code, down: true });
const read = (path) => fs.readFileSync(path, "utf8");
const captions = async (t, server) =>
  (await (await present(t, server)).next("cues")).cues.map(({ caption }) => caption);

/** Where the state is heading, as a latecomer is told, without waiting for it to ease in. */
async function destination(t, server) {
  const { state, courses, ws } = await join(t, server);
  ws.terminate();
  const { cue, caption, selected, blank, parents, pointer, views, frozen } = state;
  const build = state.build && { steps: state.build[1], order: state.build[4] };
  const values = courses.map(({ value, rate }) => [value, rate]);
  return { cue, caption, selected, blank, parents, pointer, views, frozen, build, values };
}

/** Goes through the cues forward, backward and by jumps, and returns what each one gives. */
async function assertSameEveryWay(t, server, count, disturb) {
  const indices = [...Array(count).keys()];
  const reach = async (to) => (await server.command(cue(to)), destination(t, server));
  const forward = [];
  for (const index of indices) forward[index] = await reach("next");
  for (const index of indices.slice(0, -1).reverse())
    assert.deepEqual(await reach("previous"), forward[index]);
  for (const index of indices) {
    await server.command(cue(count - 1));
    await disturb();
    assert.deepEqual(await reach(index), forward[index]);
  }
  assert.deepEqual(
    forward.map((reached) => reached.cue),
    indices,
  );
  return forward;
}

// ---- Stepping

test("a cue is the same reached forward, backward, or by a jump from anywhere", async (t) => {
  const server = await serve(t);
  const reached = await assertSameEveryWay(t, server, SCENE.cues.length, async () => {
    for (const message of [
      { type: "drag", dx: 0.3, dy: 0.1 },
      set("turn", 3),
      { type: "clock", time: 99, speed: -3, paused: false },
      { type: "parent", node: "moon", to: "hub" },
      { type: "select", node: "hub" },
      { type: "point", pointer: [1, 0, 0, 0] },
      { type: "show", view: "blank" },
      { type: "show", view: "tree" },
      { type: "freeze" },
      { type: "build", order: "next" },
    ])
      await server.command(message);
  });
  const { time, firstParam } = CHANNEL;
  assert.deepEqual(
    reached.map((is) => [is.caption, is.selected, is.values[time][0], is.values[firstParam][0]]),
    [
      ["One", undefined, 2, 4],
      ["Two", "moon", 2, 8],
      [undefined, "moon", 5, 8],
      ["Four", undefined, 5, 1],
    ],
  );
});

for (const lesson of fs.readdirSync(`${ROOT}/scenes`).filter((leaf) => leaf.endsWith(".json"))) {
  test(`${lesson} has cues with captions and notes, the same from every side`, async (t) => {
    const server = await startServer(t, basename(lesson, ".json"));
    const { cues } = await (await present(t, server)).next("cues");
    assert.ok(cues.length >= 3 && cues.every(({ caption, notes }) => caption && notes));
    // A clock that no cue sets is the presenter's, and would differ from one visit to the next.
    await server.command({ type: "clock", paused: true });
    await assertSameEveryWay(t, server, cues.length, async () => {
      await server.command(set("camera.fov", 100));
      await server.command({ type: "select", node: Object.keys((await server.state()).nodes)[0] });
      for (const code of ["KeyM", "KeyE", "KeyH", "KeyO"]) await server.command(press(code));
    });
    assert.equal(server.output.stderr, "");
  });
}

test("a cue eases in over one second of server time, the short way round", async (t) => {
  const server = await serve(t);
  const screens = [await join(t, server), await join(t, server, { display: true })];
  const presenter = await present(t, server);
  const before = await presenter.now();
  await presenter.command(cue(1));
  const after = await presenter.now();
  for (const screen of screens) {
    const { courses } = await screen.latestWhere("state", "the cue arrives", (s) => s.cue === 1);
    const [, value, atMs, , , , , , remainder, easedMs] = courses[CHANNEL.theta];
    assertNear([value, remainder, easedMs - atMs], [350, 20, 1000]);
    assert.ok(atMs >= before * 1000 - 1 && atMs <= after * 1000);
  }

  // Each reading lies on the curve, somewhere between the server's times on either side of it.
  const startS = screens[0].courses[CHANNEL.theta].at;
  const radiusAt = (now) => {
    const part = Math.min(now - startS, 1);
    return 4 + 4 * part * part * (3 - 2 * part);
  };
  await until("the ease ends", async () => {
    const [early, { params }, late] = [
      await presenter.now(),
      await server.state(),
      await presenter.now(),
    ];
    assert.ok(params.radius >= radiusAt(early) - 1e-4 && params.radius <= radiusAt(late) + 1e-4);
    return early > startS + 1;
  });
});

test("a step past either end does nothing, and a bad index is refused", async (t) => {
  const server = await serve(t);
  const presenter = await present(t, server);
  await presenter.command(cue("previous"));
  assert.equal((await server.state()).cue, null);
  for (const [index, step] of [
    [0, "previous"],
    [3, "next"],
  ]) {
    await presenter.command(cue(index));
    await presenter.command(set("radius", 6));
    const before = await destination(t, server);
    await presenter.command(cue(step));
    assert.deepEqual(await destination(t, server), before);
  }
  for (const to of [4, -1, 0.5, "last", null, undefined])
    assert.match(await presenter.refusal(cue(to)), /an index from 0 to 3/);

  const bare = await present(t, await serve(t, { nodes: [] }));
  await bare.command(cue("next"));
  assert.match(await bare.refusal(cue(0)), /no cues/);
});

test("cues that say nothing of the clock leave it to the presenter", async (t) => {
  const server = await serve(t, { nodes: [], cues: [{ caption: "One" }] });
  await server.command({ type: "clock", time: 7, paused: true, speed: 3 });
  await server.command(cue(0));
  const { time, paused, speed } = await server.state();
  assert.deepEqual([time, paused, speed], [7, true, 3]);
});

test("a mistake in a cue is reported at its line and column", async (t) => {
  const head = '{"nodes": [{"name": "moon"}], "params": {"r": {"min": 0, "max": 9}},\n"cues": [\n';
  for (const [marked, why] of [
    ["▸7", /expected an object/],
    ['{▸"captoin": ""}', /"captoin".*"caption"/],
    ['{"notes": ▸7}', /notes: expected text/],
    ['{"set": {▸"R": 1}}', /unknown parameter "R".*"r"/],
    ['{"set": {"r": ▸10}}', /0 to 9/],
    ['{"set": {▸"camera.phi": 1}}', /unknown parameter/],
    ['{"camera": {"fov": ▸200}}', /1 to 170/],
    ['{"camera": {"target": ▸[1, 2]}}', /target: /],
    ['{"camera": {"projection": ▸"fisheye"}}', /unknown value "fisheye"/],
    ['{"highlight": ▸"mon"}', /unknown node "mon".*"moon"/],
    ['{"paused": ▸1}', /paused: expected true or false/],
  ]) {
    const file = save("a.json", `${head}${marked.replace("▸", "")}]}`);
    const { code, stderr } = await run(t, "scenecast", ["check", file]);
    assert.ok(stderr.startsWith(`${file}:3:${marked.indexOf("▸") + 1}: cues[0]`), stderr);
    assert.match(stderr, why);
    assert.equal(code, 1);
  }
});

test("a reload keeps the cue, finishes its ease, and brings new words", async (t) => {
  const server = await serve(t);
  const [presenter, viewer] = [await present(t, server), await join(t, server)];
  const rewrite = (cues) => fs.writeFileSync(server.file, JSON.stringify({ ...SCENE, cues }));
  await server.command(cue(1));
  rewrite([SCENE.cues[0], { ...SCENE.cues[1], caption: "Deux", notes: "New" }]);
  const state = await viewer.latestWhere("state", "it is new", ({ caption }) => caption === "Deux");
  assert.deepEqual([state.cue, state.cues, state.selected], [1, 2, "moon"]);
  assert.equal(viewer.courses[CHANNEL.firstParam].value, 8);
  await presenter.latestWhere("cues", "the notes are new", ({ cues }) => cues[1].notes === "New");

  rewrite([SCENE.cues[0]]);
  await server.stateWhere("the last cue left is on", (now) => now.cue === 0);
  rewrite([]);
  await server.stateWhere("no cue is on", (now) => now.cue === null);
});

// ---- Keys and time

test("a clicker steps and blanks, and its other keys do nothing", async (t) => {
  const server = await serve(t);
  const presenter = await present(t, server);
  for (const [code, expected] of [
    ["PageDown", [0, false]],
    ["PageDown", [1, false]],
    ["Period", [1, true]],
    ["F5", [1, true]],
    ["Escape", [1, true]],
    ["KeyB", [1, false]],
    ["KeyB", [1, true]],
    ["PageUp", [0, false]],
  ]) {
    await presenter.command(press(code));
    await presenter.command({ ...press(code), down: false });
    const state = await server.state();
    assert.deepEqual([state.cue, state.blank], expected, code);
  }
});

test("a scene's own key overrides a shortcut", async (t) => {
  const server = await serve(t, { ...SCENE, keys: { PageDown: { set: { radius: 9 } } } });
  await server.command(press("PageDown"));
  const state = await server.state();
  assert.deepEqual([state.cue, state.params.radius], [null, 9]);
});

test("time can be stepped, slowed, reversed and restarted, by message or by key", async (t) => {
  const server = await serve(t);
  for (const [deed, code, from, expected] of [
    ["forward", "BracketRight", 1, [3.05, 1]],
    ["back", "BracketLeft", 1, [2.95, 1]],
    ["faster", "Equal", -2, [3, -4]],
    ["faster", "Equal", 16, [3, 16]],
    ["slower", "Minus", 1, [3, 0.5]],
    ["slower", "Minus", 1 / 16, [3, 1 / 16]],
    ["reverse", "KeyR", 2, [3, -2]],
    ["restart", "Home", 2, [0, 2]],
  ]) {
    for (const message of [{ type: "clock", do: deed }, press(code)]) {
      await server.command({ type: "clock", time: 3, paused: true, speed: from });
      await server.command(message);
      const { time, speed } = await server.state();
      assertNear([time, speed], expected);
    }
  }

  await server.command({ type: "clock", time: 3, speed: -1 });
  await server.command(press("Space"));
  await server.stateWhere("time runs backward", ({ time, paused }) => time < 3 && !paused);
  await server.command({ type: "clock", do: "back" });
  assert.equal((await server.state()).paused, true);
  for (const fields of [{ do: "rewind" }, { do: "back", time: 1 }])
    assert.equal((await server.post({ type: "clock", ...fields })).status, 400);
});

// ---- Saving a view

/** Saves a view, restarts the server, and checks that the last cue brings the view back. */
async function assertSavedViewLasts(t, first, restart, changes = []) {
  for (const message of [{ type: "clock", time: 1.5, paused: true }, set("camera.fov", 33)])
    await first.command(message);
  for (const message of changes) await first.command(message);
  const { selected, values } = await destination(t, first);
  const before = await captions(t, first);
  await first.command({ type: "save", caption: 'Vue "一"' });
  assert.deepEqual(await captions(t, first), [...before, 'Vue "一"']);
  assert.equal((await first.state()).cue, null);
  await first.stop();

  const second = await restart();
  assert.deepEqual(await captions(t, second), [...before, 'Vue "一"']);
  await second.command(cue(before.length));
  const restored = await destination(t, second);
  assertNear(restored.values.flat(), values.flat());
  assert.equal(restored.selected, selected);
}

const cueFiles = (folder) => fs.readdirSync(folder).filter((leaf) => leaf.includes("cues"));

test("a view is saved beside the scene, whose own file is untouched", async (t) => {
  const server = await serve(t);
  const fingerprint = () => [read(server.file), fs.statSync(server.file).mtimeMs];
  const before = fingerprint();
  await assertSavedViewLasts(t, server, () => startServer(t, server.file), [
    { type: "drag", dx: 0.1, dy: 0.2, button: 2 },
    { type: "select", node: "hub" },
    set("turn", 1e9),
    set("camera.distance", 0),
  ]);
  assert.deepEqual(cueFiles(dirname(server.file)), ["orbit.cues.json"]);
  assert.deepEqual(fingerprint(), before);
});

for (const lesson of ["table", "lookat"]) {
  test(`a view of the lesson ${lesson} is saved in the state folder`, async (t) => {
    const stateFolder = scratchFolder();
    const start = () => startServer(t, lesson, { stateFolder });
    await assertSavedViewLasts(t, await start(), start);
    assert.deepEqual(cueFiles(stateFolder), [`${lesson}.cues.json`]);
  });
}

test("a dropped model keeps its cues apart from a lesson of its name", async (t) => {
  const server = await startServer(t, "hat");
  await server.command({ type: "save", caption: "Of the lesson" });
  await postFile(server, "model?name=hat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  await server.command({ type: "save", caption: "Of the model" });
  assert.deepEqual(await captions(t, server), ["Of the model"]);
});

test("where the folder cannot be written, a view is saved in the state folder", async (t) => {
  const [file, stateFolder] = [save("orbit.json", JSON.stringify(SCENE)), scratchFolder()];
  fs.chmodSync(dirname(file), 0o555);
  t.after(() => fs.chmodSync(dirname(file), 0o700));
  // Root can write anywhere, until it gives that up.
  const modestly = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const flags = ["--json", "--bind", "127.0.0.1", "--port", "0", "--state", stateFolder];
  const [command, ...args] = [...modestly, program("scenecast"), file, ...flags];
  const { output, stop } = launch(t, command, args);
  await until("the server listens", () => output.stdout.includes("\n"));
  await (await present(t, JSON.parse(output.stdout))).command({ type: "save", caption: "Kept" });
  await stop();
  assert.deepEqual([cueFiles(dirname(file)).length, cueFiles(stateFolder).length], [0, 1]);

  fs.chmodSync(dirname(file), 0o700);
  const again = await startServer(t, file, { stateFolder });
  await again.command({ type: "save", caption: "Later" });
  assert.deepEqual((await captions(t, again)).slice(-2), ["Kept", "Later"]);
  const namesake = await startServer(t, save("orbit.json", '{"nodes": []}'), { stateFolder });
  assert.deepEqual(await captions(t, namesake), []);
});

async function serveWithCuesFile(t, text) {
  const file = save("orbit.json", '{"nodes": []}');
  const cuesFile = save("orbit.cues.json", text, dirname(file));
  return { ...(await startServer(t, file)), file, cuesFile };
}

test("a cues file that was edited by hand is kept as it was typed", async (t) => {
  for (const [marked, expected] of [
    ['{"version": 1, "cues": [ // mine [1]\n {"caption": "]"}▸, /* ] */\n]} // ]', ["]", "New"]],
    ['\ufeff{"cues": [{"caption": "a"}▸],\r\n "version": 1}', ["a", "New"]],
    ['{"cues": [▸ // none yet\n]}', ["New"]],
    ['{"version": 1, "cues": [{"set": {"gone": 1}}▸]}', ["New"]],
  ]) {
    const [head, tail] = marked.split("▸");
    const server = await serveWithCuesFile(t, head + tail);
    await server.command({ type: "save", caption: "New" });
    await server.stop();
    const text = read(server.cuesFile);
    assert.ok(text.startsWith(head) && text.endsWith(tail), text);
    assert.deepEqual(await captions(t, await startServer(t, server.file)), expected);
  }
});

test("a damaged cues file is reported and left alone, and read once it is mended", async (t) => {
  for (const damaged of [
    "",
    '{"version": 1, "cues": [{"caption": "Half',
    '{"version": 2, "cues": []}',
    '{"version": 1, "stray": 1, "cues": []}',
    "[]",
  ]) {
    const server = await serveWithCuesFile(t, damaged);
    const presenter = await present(t, server);
    assert.match((await presenter.next("notice")).message, /orbit\.cues\.json:1:\d+: .*skipped/);
    assert.match(await presenter.refusal({ type: "save" }), /orbit\.cues\.json/);
    assert.equal(read(server.cuesFile), damaged);
    assert.deepEqual(await captions(t, server), []);

    fs.writeFileSync(server.cuesFile, '{"version": 1, "cues": [{"caption": "Mended"}]}');
    await presenter.latestWhere("cues", "it is read", ({ cues }) => cues[0]?.caption === "Mended");
  }
});

test("a cues file that is a link stays one, and keeps its permissions", async (t) => {
  const server = await serve(t);
  const real = save("shared.json", '{"version": 1, "cues": []}');
  fs.chmodSync(real, 0o664);
  fs.symlinkSync(real, server.cuesFile);
  await server.command({ type: "save", caption: "New" });
  assert.ok(fs.lstatSync(server.cuesFile).isSymbolicLink());
  assert.equal(JSON.parse(read(real)).cues[0].caption, "New");
  assert.equal(fs.statSync(real).mode & 0o777, 0o664);
});
