// Saving a scene file while it is being served.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder, startServer } from "../support/programs.js";
import { join as joinRoom } from "../support/socket.js";
import { until } from "../support/wait.js";

/** The place of the node `mark` tells which edition is on. */
const edition = (number, { nodes = [], ...more } = {}) =>
  JSON.stringify({ ...more, nodes: [{ name: "mark", position: [number, 0, 0] }, ...nodes] });
const shown = (server, number) =>
  server.stateWhere(`edition ${number} is on`, (state) => state.nodes.mark?.world[12] === number);

async function serve(t, scene) {
  const file = join(scratchFolder(), "leçon 一.JSON");
  writeFileSync(file, edition(0, scene));
  const server = await startServer(t, file);
  let number = 0;
  const save = (next) => (writeFileSync(file, edition(++number, next)), shown(server, number));
  const set = (name, value) => server.command({ type: "set", name, value });
  return { ...server, file, save, set };
}

async function listen(t, server, hello) {
  const { messages, all } = await joinRoom(t, server, hello);
  return { messages, last: (type) => all(type).at(-1) };
}

const editors = {
  "in place": writeFileSync,
  "by renaming a new file over it"(file, text) {
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
  },
  "by moving the old file away"(file, text) {
    renameSync(file, `${file}~`);
    writeFileSync(file, text);
    rmSync(`${file}~`);
  },
};

for (const [how, save] of Object.entries(editors)) {
  test(`every save ${how} reaches the viewers`, async (t) => {
    const server = await serve(t);
    const viewer = await listen(t, server);
    for (let number = 1; number <= 3; number++) {
      const before = viewer.last("state").scene;
      save(server.file, edition(number));
      await shown(server, number);
      await until("the viewer has the new scene", () => viewer.last("state").scene !== before);
    }
  });

  test(`every save ${how} is seen through a symbolic link`, async (t) => {
    const [file, link] = ["real.json", "link.json"].map((name) => join(scratchFolder(), name));
    writeFileSync(file, edition(0));
    symlinkSync(file, link);
    const server = await startServer(t, link);
    for (const [i, path] of [file, file, link].entries()) {
      save(path, edition(i + 1));
      assert.equal((await shown(server, i + 1)).scene, "link");
    }
  });
}

test("a link that is made anew is followed to its new file", async (t) => {
  const [first, second, link] = [1, 2, 3].map(() => join(scratchFolder(), "scene.json"));
  writeFileSync(first, edition(1));
  writeFileSync(second, edition(2));
  symlinkSync(first, link);
  const server = await startServer(t, link);
  rmSync(link);
  symlinkSync(second, link);
  await shown(server, 2);
  writeFileSync(second, edition(3));
  await shown(server, 3);
});

test("saves are still seen after the folder is replaced", async (t) => {
  const folder = join(scratchFolder(), "week 1");
  const file = join(folder, "scene.json");
  const create = (number) => (mkdirSync(folder), writeFileSync(file, edition(number)));
  create(0);
  const server = await startServer(t, file);
  rmSync(folder, { recursive: true });
  create(1);
  await shown(server, 1);
  renameSync(folder, `${folder}.old`);
  create(2);
  await shown(server, 2);
  writeFileSync(file, edition(3));
  await shown(server, 3);
});

test("a burst of saves ends on the last", async (t) => {
  const server = await serve(t);
  for (let number = 1; number <= 200; number++) writeFileSync(server.file, edition(number));
  assert.equal((await shown(server, 200)).scene, "leçon 一");
});

test("time, camera and parameters carry over unless their own lines changed", async (t) => {
  const range = { value: 1, min: 0, max: 9 };
  const server = await serve(t, {
    params: { gone: 1, same: range, relabelled: range, value: range, max: range },
    camera: { theta: 10, phi: 20, distance: 5, fov: 50 },
  });
  await server.command({ type: "clock", time: 12.5, paused: true, speed: 2 });
  for (const name of ["same", "relabelled", "value", "max"]) await server.set(name, 7);
  for (const name of ["theta", "phi", "distance", "fov"]) await server.set(`camera.${name}`, 77);
  await server.set("camera.projection", "orthographic");

  const { time, paused, speed, params, camera } = await server.save({
    params: {
      max: { ...range, max: 8 },
      value: { ...range, value: 2 },
      relabelled: { ...range, label: "New" },
      added: 3,
      same: range,
    },
    camera: { theta: 10, phi: 30, distance: 5 },
  });
  assert.deepEqual([time, paused, speed], [12.5, true, 2]);
  assert.deepEqual(params, { max: 1, value: 2, relabelled: 7, added: 3, same: 7 });
  assert.deepEqual(
    [camera.theta, camera.phi, camera.distance, camera.fov, camera.projection],
    [77, 30, 77, 60, "orthographic"],
  );
});

test("a running parameter carries on without a jump", async (t) => {
  const scene = { params: { angle: { rate: 40 } } };
  const server = await serve(t, scene);
  const before = await server.stateWhere("time passes", (state) => state.time > 0.1);
  const after = await server.save(scene);
  assert.ok(after.time > before.time);
  assert.ok(Math.abs(after.params.angle - 40 * after.time) < 1e-6);
});

test("automatic framing follows the scene, and keeps the presenter's zoom", async (t) => {
  const box = (size) => ({ nodes: [{ shape: "box", size }] });
  const server = await serve(t, box(1));
  const { distance } = (await server.state()).camera;
  assert.ok(Math.abs((await server.save(box(10))).camera.distance - 10 * distance) < 1e-6);
  await server.command({ type: "wheel", dy: 1 });
  assert.ok(Math.abs((await server.save(box(20))).camera.distance - 22 * distance) < 1e-6);
});

test("a moved node stays moved while its new parent exists", async (t) => {
  const arm = { name: "arm" };
  const hub = { name: "hub", position: [0, 5, 0] };
  const server = await serve(t, { nodes: [arm, hub] });
  await server.command({ type: "parent", node: "arm", to: "hub" });
  assert.equal((await server.save({ nodes: [hub, arm] })).nodes.arm.world[13], 5);
  assert.equal((await server.save({ nodes: [arm] })).nodes.arm.world[13], 0);
});

test("a broken save keeps the scene, and tells only presenters", async (t) => {
  const server = await serve(t);
  const presenter = await listen(t, server, { key: server.key });
  const audience = [await listen(t, server), await listen(t, server, { display: true })];

  writeFileSync(server.file, '{"nodes": [\n  {"shape": "spere"}]}');
  const why = `${server.file}:2:13: nodes[0].shape: unknown value "spere"; did you mean "sphere"?`;
  assert.equal((await until("a notice", () => presenter.last("notice"))).message, why);
  await until("the terminal is told", () => server.output.stderr.includes(why));
  assert.ok((await server.state()).nodes.mark);
  assert.equal((await listen(t, server, { key: server.key })).last("notice").message, why);
  audience.push(await listen(t, server));

  const before = presenter.last("state").scene;
  await server.save();
  await until("the notice is withdrawn", () => presenter.last("notice").message === null);
  for (const viewer of audience) {
    await until("the viewer has the new scene", () => viewer.last("state").scene !== before);
    assert.doesNotMatch(JSON.stringify(viewer.messages), /spere|notice|error/);
  }
});

test("a save during a lesson waits for the switch back", async (t) => {
  const server = await serve(t);
  await server.command({ type: "lesson", name: "hat" });
  writeFileSync(server.file, edition(1));
  await until("it is reloaded", () => server.output.stderr.includes("Reloaded"));
  assert.equal((await server.state()).scene, "hat");
  await server.command({ type: "lesson", name: "leçon 一" });
  assert.equal((await server.state()).nodes.mark.world[12], 1);
});
