// The default scene's numbers, as the server reports them.

import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/programs.js";
import { assertNear, join } from "../support/socket.js";

const positionOf = (node) => node.world.slice(12, 15);
const onCircle = (r, time) => [r * Math.cos(Math.PI * time), 5, r * Math.sin(Math.PI * time)];

async function boxAt(server, time) {
  await server.command({ type: "clock", time, paused: true });
  return positionOf((await server.state()).nodes.box);
}

test("with no SCENE, the server shows the table, with its clock running", async (t) => {
  const server = await startServer(t);
  const { time, camera, matrices, nodes, ...rest } = await server.state();
  assert.deepEqual(rest, {
    scene: "table",
    paused: false,
    speed: 1,
    cue: null,
    viewers: 0,
    driver: null,
    selected: null,
    blank: false,
    locked: false,
    views: [],
    frozen: {},
    build: null,
    params: { radius: 4 },
  });
  assert.deepEqual(Object.keys(matrices), ["view", "projection"]);
  const legs = [0, 1, 2, 3].map((i) => `leg[${i}]`);
  assert.deepEqual(Object.keys(nodes), ["floor", "table", "top", ...legs, "box"]);
  assert.equal(camera.projection, "perspective");
  await server.stateWhere("time passes", (state) => state.time > time);
});

test("the box rises from the table, glides out, and circles", async (t) => {
  const server = await startServer(t, "table");
  for (const time of [0, 1, 1.5, 3])
    assertNear(await boxAt(server, time), [0, 2.7 + (2.3 * time) / 3, 0]);
  for (const time of [3.5, 4, 4.25, 6.25, 86400.5])
    assertNear(await boxAt(server, time), onCircle(4, time));

  let previous = await boxAt(server, 2.98);
  for (let step = 0; step <= 26; step++) {
    const position = await boxAt(server, 3 + step / 50);
    assertNear(position, previous, 0.35);
    previous = position;
  }

  await boxAt(server, 3.5);
  const { world } = (await server.state()).nodes.box;
  assertNear(world, [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 5, -4, 1]);
});

test("the circle's radius is a parameter, from 0.5 to 10", async (t) => {
  const server = await startServer(t);
  for (const [value, radius] of [
    [3, 3],
    [11, 10],
    [-1, 0.5],
  ]) {
    await server.command({ type: "set", name: "radius", value });
    assertNear(await boxAt(server, 4.25), onCircle(radius, 4.25));
  }
});

test("the eye follows from the angles, over the poles too", async (t) => {
  const server = await startServer(t);
  await server.command({ type: "set", name: "camera.theta", value: -315 });
  for (const phi of [0, 25, 90, 180, 269, 270]) {
    await server.command({ type: "set", name: "camera.phi", value: phi });
    const { camera } = await server.state();
    const [a, b] = [Math.PI / 4, (phi * Math.PI) / 180];
    const back = [Math.cos(a) * Math.cos(b), Math.sin(b), Math.sin(a) * Math.cos(b)];
    const eye = camera.target.map((at, i) => at + camera.distance * back[i]);
    assertNear([camera.theta, camera.phi, ...camera.eye], [45, phi, ...eye]);
    assert.deepEqual(camera.up, [0, phi >= 90 && phi < 270 ? -1 : 1, 0]);
  }
});

test("the animation costs no traffic", async (t) => {
  const server = await startServer(t);
  const viewer = await join(t, server);
  const { time } = await server.state();
  await server.stateWhere("half a second passes", (state) => state.time > time + 0.5);
  await viewer.now();
  const types = viewer.messages.map(({ type }) => type);
  assert.deepEqual(types, ["welcome", "state", "pong"]);
});
