// The built-in lessons, number by number. Rates are measured against the server's own clock.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { ROOT, run, scratchFolder, startServer } from "../support/programs.js";
import { join as joinRoom } from "../support/socket.js";
import { until } from "../support/wait.js";

const LESSONS = ["hat", "keys", "lookat", "mobile", "table", "turntable"];
const DEGREE = Math.PI / 180;
const STEP = 0.1 / DEGREE;

const source = (name) => JSON.parse(readFileSync(join(ROOT, `scenes/${name}.json`), "utf8"));
const place = (state, name) => state.nodes[name].world.slice(12, 15);
const heading = ({ world }) => Math.atan2(world[8], world[0]) / DEGREE;
const minus = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function near(got, wanted, tolerance = 1e-4) {
  const error = Math.hypot(...minus([got].flat(), [wanted].flat()));
  assert.ok(error <= tolerance, `got ${got}, wanted ${wanted}`);
}

const sameAngle = (got, wanted) => near(Math.sin(((got - wanted) * DEGREE) / 2), 0, 1e-5);

/** `send` resolves once the server has handled the message. What it holds stays held. */
async function connect(t, server, hello = { key: server.key }) {
  const client = await joinRoom(t, server, hello);
  return { ...client, send: (message) => (client.send(message), client.now()) };
}

/** Two states, and the scene time between them. */
async function interval(server) {
  const before = await server.state();
  const after = await server.stateWhere("time passes", (state) => state.time > before.time + 0.05);
  return { before, after, seconds: after.time - before.time };
}

async function checkTurning(server, name, rate) {
  const { before, after, seconds } = await interval(server);
  sameAngle(after.params[name], before.params[name] + rate * seconds);
}

async function stateAfter(server, ...messages) {
  for (const message of messages) await server.command(message);
  return server.state();
}

/** The pixels of a native viewer, 200 a side. */
async function screenshot(t, server) {
  const file = join(scratchFolder(), "picture.png");
  const flags = ["--screenshot", file, "--size", "200x200", "--no-overlay"];
  const { code, stderr } = await run(t, "scenecast-view", [server.join, ...flags]);
  assert.equal(code, 0, stderr);
  return PNG.sync.read(readFileSync(file)).data;
}

const pause = { type: "clock", paused: true };
const set = (name, value) => ({ type: "set", name, value });
const click = (name) => [true, false].map((down) => ({ type: "button", name, down }));

test("turntable: the figure spins by itself at 40 degrees a second", async (t) => {
  const server = await startServer(t, "turntable");
  await checkTurning(server, "angle", 40);
  const state = await server.state();
  sameAngle(heading(state.nodes.figure), state.params.angle);
});

test("turntable: left-drag turns it, and right-drag moves it nearer and farther", async (t) => {
  const server = await startServer(t, "turntable");
  const start = await stateAfter(server, pause, set("angle", 300));
  const turned = await stateAfter(server, { type: "drag", dx: 0.25, dy: 0.1 });
  near(turned.params.angle, 30);
  assert.deepEqual(turned.camera, start.camera);

  const farther = await stateAfter(server, { type: "drag", button: 2, dx: 0.3, dy: 0.1 });
  const nearer = await stateAfter(server, { type: "drag", button: 2, dy: -0.2 });
  assert.ok(farther.camera.distance > start.camera.distance);
  assert.ok(nearer.camera.distance < start.camera.distance);
  near([nearer.params.angle, nearer.camera.theta], [30, start.camera.theta]);
});

test("turntable: its buttons turn it at 360 degrees a second while held", async (t) => {
  const server = await startServer(t, "turntable");
  const presenter = await connect(t, server);
  for (const [name, rate] of Object.entries({ "Turn Left": -360, "Turn Right": 360 })) {
    await presenter.send({ type: "button", name, down: true });
    await checkTurning(server, "angle", rate);
    await presenter.send({ type: "button", name, down: false });
    await checkTurning(server, "angle", 40);
  }
});

test("turntable: it rests under a finger, and resumes from where it is", async (t) => {
  const server = await startServer(t, "turntable");
  const presenter = await connect(t, server);
  await presenter.send({ type: "drag", dx: 0.3, dy: 0, held: true });
  await checkTurning(server, "angle", 0);

  const held = await stateAfter(server, pause);
  await presenter.send({ type: "drag", dx: 0, dy: 0, held: false });
  await server.command({ type: "clock", paused: false });
  const { after } = await interval(server);
  sameAngle(after.params.angle, held.params.angle + 40 * (after.time - held.time));
});

test("mobile: seven levels each turn, and carry those below", async (t) => {
  const server = await startServer(t, "mobile");
  const before = await stateAfter(server, pause, set("turn", 0));
  const after = await stateAfter(server, set("turn", 10));
  let level = { children: source("mobile").nodes };
  let turnAbove = 0;
  const shapes = new Set();
  for (let n = 1; n <= 7; n++) {
    level = level.children.find((node) => node.name === `level${n}`);
    const turn = heading(after.nodes[level.name]) - heading(before.nodes[level.name]);
    assert.ok(Math.abs(Math.sin(((turn - turnAbove) * DEGREE) / 2)) > 0.05, level.name);
    turnAbove = turn;
    for (const toy of level.children.filter((node) => node.colors === "random")) {
      shapes.add(toy.shape);
      const [x, y] = toy.position;
      const { world } = after.nodes[level.name];
      const inherited = [0, 1, 2].map((i) => world[i] * x + world[4 + i] * y + world[12 + i]);
      near(place(after, toy.name), inherited);

      // A toy stays between its own beam and the next, so nothing can pass through it.
      assert.ok(y + toy.size / 2 < -0.05);
      assert.ok(y - toy.size / 2 > 0.05 - source("mobile").formulas.drop);
    }
  }
  assert.deepEqual([...shapes].sort(), ["box", "cone", "sphere"]);
});

test("mobile: its random colours are the same on every screen, and every time", async (t) => {
  const pictures = [];
  while (pictures.length < 2) {
    const server = await startServer(t, "mobile");
    await stateAfter(server, pause, set("speed", 0), set("turn", 0));
    pictures.push(await screenshot(t, server));
  }
  assert.ok(pictures[0].equals(pictures[1]));
});

test("mobile: the speed changes with no jump", async (t) => {
  const server = await startServer(t, "mobile");
  await checkTurning(server, "turn", 20);
  const before = await stateAfter(server, { ...pause, time: 100 });
  assert.deepEqual((await stateAfter(server, set("speed", -90))).nodes, before.nodes);
  await server.command({ type: "clock", paused: false });
  await checkTurning(server, "turn", -90);
});

test("mobile: a subtree moves live, and a cycle is refused", async (t) => {
  const server = await startServer(t, "mobile");
  const viewer = await connect(t, server, {});
  const before = await stateAfter(server, pause);
  const after = await stateAfter(server, { type: "parent", node: "level6", to: "level1" });
  const gap = (state, a, b) => Math.hypot(...minus(place(state, a), place(state, b)));
  near(gap(after, "level6", "level1"), gap(before, "level6", "level5"));
  near(gap(after, "cube7", "level6"), gap(before, "cube7", "level6"));
  near(place(after, "cube7")[1], place(before, "cube7")[1] + 4 * source("mobile").formulas.drop);
  await until("the viewer is told", () =>
    viewer.all("state").some((state) => state.parents?.level6 === "level1"),
  );

  for (const [to, why] of Object.entries({ cube7: /cycle/, level1: /cycle/, cub1: /"cube1"/ })) {
    const response = await server.post({ type: "parent", node: "level1", to });
    assert.equal(response.status, 400);
    assert.match((await response.json()).error, why);
  }
  assert.deepEqual((await server.state()).nodes, after.nodes);
});

test("lookat: the eye follows its parameters", async (t) => {
  const server = await startServer(t, "lookat");
  const { camera, params } = await server.state();
  assert.deepEqual(params, { xAngle: 0.7, yValue: 1 });
  near(camera.eye, [Math.sin(0.7), 1, Math.cos(0.7)]);
  near([...camera.target, camera.fov, camera.near, camera.far], [0, 0, 0, 120, 0.1, 4]);
  assert.equal(camera.projection, "perspective");

  const moved = await stateAfter(server, set("xAngle", 4), set("yValue", -2));
  near(moved.camera.eye, [Math.sin(4), -2, Math.cos(4)]);
  assert.equal((await server.post(set("camera.theta", 0))).status, 400);

  const flat = (await stateAfter(server, ...click("Orthographic"))).camera;
  assert.deepEqual([flat.projection, flat.size], ["orthographic", 4]);
});

test("hat: the surface is sin(r)/r", async (t) => {
  const { bounds } = JSON.parse((await run(t, "scenecast", ["check", "hat", "--json"])).stdout);
  near([bounds.min[1], bounds.max[1]], [Math.sin(4.4934) / 4.4934, 1], 1e-3);
});

test("hat: buttons step by 0.1 radian, and switch the projection", async (t) => {
  const server = await startServer(t, "hat");
  let { camera } = await server.state();
  assert.deepEqual([camera.projection, camera.fov], ["orthographic", 37]);
  const steps = { Right: [STEP, 0], Up: [0, STEP], Left: [-STEP, 0], Down: [0, -STEP] };
  for (const [way, step] of Object.entries(steps)) {
    const before = [camera.theta, camera.phi];
    ({ camera } = await stateAfter(server, ...click(`Rotate ${way}`)));
    near(minus([camera.theta, camera.phi], before), step);
  }
  for (const name of ["Perspective", "Orthographic"])
    assert.equal((await stateAfter(server, ...click(name))).camera.projection, name.toLowerCase());
});

test("hat: angles wrap, and up flips while phi is in [90, 270)", async (t) => {
  const server = await startServer(t, "hat");
  await stateAfter(server, set("camera.theta", 1), set("camera.phi", 359));
  const { camera } = await stateAfter(server, ...click("Rotate Left"), ...click("Rotate Up"));
  near([camera.theta, camera.phi], [361 - STEP, STEP - 1]);
  for (const [phi, up] of Object.entries({ 89.9: 1, 90: -1, 269.9: -1, 270: 1 })) {
    const state = await stateAfter(server, set("camera.phi", Number(phi)));
    assert.deepEqual(state.camera.up, [0, up, 0]);
  }
});

test("keys: arrows move the player at 1.5 a second, and Space brings it back", async (t) => {
  const server = await startServer(t, "keys");
  const presenter = await connect(t, server);
  const key = (code, down) => presenter.send({ type: "key", code, down });
  const velocities = {
    Right: [1.5, 0],
    Left: [-1.5, 0],
    Up: [0, 1.5],
    Down: [0, -1.5],
    "Left Right": [0, 0],
    "Up Down Right": [1.5, 0],
    "Left Up": [-1.5, 1.5],
  };
  for (const [arrows, velocity] of Object.entries(velocities)) {
    for (const arrow of arrows.split(" ")) await key(`Arrow${arrow}`, true);
    const { before, after, seconds } = await interval(server);
    const from = place(before, "player");
    const onBoard = (value) => Math.max(-5, Math.min(value, 5));
    const wanted = [...velocity, 0].map((rate, i) => onBoard(from[i] + rate * seconds));
    near(place(after, "player"), wanted);

    for (const arrow of arrows.split(" ")) await key(`Arrow${arrow}`, false);
    await key("Space", true);
    await key("Space", false);
    assert.deepEqual(place((await interval(server)).after, "player"), [0, 0, 0]);
  }
});

test("the server starts on table, and everyone follows the presenter's switch", async (t) => {
  const server = await startServer(t);
  assert.equal((await server.state()).scene, "table");
  const presenter = await connect(t, server);
  const viewer = await connect(t, server, {});
  assert.deepEqual(presenter.all("welcome")[0].lessons.sort(), LESSONS);

  for (const name of LESSONS) {
    await presenter.send({ type: "lesson", name });
    assert.equal((await server.state()).scene, name);
    await until(`the viewer has ${name}`, () => viewer.all("state").at(-1)?.name === name);
  }
  await viewer.send({ type: "lesson", name: "hat" });
  assert.match(viewer.all("error")[0].message, /only the presenter/);
  const file = join(ROOT, "scenes/hat.json");
  assert.equal((await server.post({ type: "lesson", name: file })).status, 400);
  assert.equal((await server.state()).scene, "turntable");
});

test("table: the crate's whole circle fits every screen shape", async (t) => {
  const server = await startServer(t, "table");
  for (let time = 4; time < 6; time += 1 / 16) {
    const state = await stateAfter(server, { ...pause, time });
    const { eye, target, distance, theta, fov } = state.camera;
    const ahead = minus(target, eye).map((value) => value / distance);
    const right = [Math.sin(theta * DEGREE), 0, -Math.cos(theta * DEGREE)];
    for (let corner = 0; corner < 8; corner++) {
      const offset = minus(place(state, "box"), eye).map(
        (x, i) => x + ((corner >> i) & 1) / 2 - 0.25,
      );
      const [depth, x] = [dot(offset, ahead), dot(offset, right)];
      const y = Math.sqrt(Math.max(0, dot(offset, offset) - depth ** 2 - x ** 2));
      assert.ok(Math.max(Math.abs(x), y) < depth * Math.tan((fov / 2) * DEGREE), `at ${time}`);
    }
  }
});

for (const name of LESSONS.filter((lesson) => lesson !== "table")) {
  test(`${name}: it is whole in a square picture, clear of the bottom 15%`, async (t) => {
    const data = await screenshot(t, await startServer(t, name));
    let drawn = 0;
    for (let i = 0; i < 200 * 200; i++) {
      if (data.readUInt32LE(4 * i) === data.readUInt32LE(0)) continue;
      const [x, y] = [i % 200, Math.floor(i / 200)];
      assert.ok(x > 0 && x < 199 && y > 0 && y < 170, `drawn at ${x}, ${y}`);
      drawn++;
    }
    assert.ok(drawn > 1000, `${drawn} pixels`);
  });
}
