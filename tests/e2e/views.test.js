// The teaching views as shared state: their commands, keys and cues.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { startServer, startServerAt } from "../support/programs.js";
import { assertNear, join, present } from "../support/socket.js";
import { save } from "../support/specimens.js";

const SCENE = {
  nodes: [
    {
      name: "hub",
      rotation: [0, "90*t", 0],
      children: [{ children: [{ name: "moon", shape: "box", position: ["t", 0, 0], scale: 2 }] }],
    },
    { name: "bead", repeat: 9, position: ["i", "1/(t - 7)", 0] },
  ],
  cues: [
    { time: 2, paused: true, highlight: "moon", show: ["matrices", "path"], freeze: "moon" },
    { time: 3 },
    { show: "tree", freeze: null, build: { steps: 1, order: ["translate", "rotate", "scale"] } },
    { show: [], highlight: null },
  ],
};
const REAL_ORDER = ["scale", "rotate", "translate"];

async function serve(t) {
  const file = save("orbit.json", JSON.stringify(SCENE));
  const server = await startServerAt(t, file, 1);
  const after = async (message) => (await server.command(message), server.state());
  const press = (code) => after({ type: "key", code, down: true });
  return { ...server, file, after, press };
}

const teaching = ({ selected, views, frozen, build }) => ({ selected, views, frozen, build });
const place = (state, name) => state.nodes[name].world.slice(12, 15);

test("each view has a key, and 0 ends them all", async (t) => {
  const { press } = await serve(t);
  const views = { M: "matrices", V: "camera", T: "tree", E: "frustum", A: "path", I: "input" };
  for (const [letter, view] of Object.entries({ ...views, W: "wireframe", N: "normals" })) {
    assert.deepEqual((await press(`Key${letter}`)).views, [view]);
    assert.deepEqual((await press(`Key${letter}`)).views, []);
  }
  for (const code of ["KeyD", "KeyM", "KeyH", "KeyS"]) await press(code);
  const plain = { selected: "hub", views: [], frozen: {}, build: null };
  assert.deepEqual(teaching(await press("Digit0")), plain);
});

test("the selection steps through the named nodes, and up the tree as it is now", async (t) => {
  const { after } = await serve(t);
  const step = async (step) => (await after({ type: "select", step })).selected;
  for (const [way, name] of [
    ["next", "hub"],
    ["next", "moon"],
    ["parent", "hub"],
    ["parent", "hub"],
    ["previous", null],
    ["previous", "bead[8]"],
  ])
    assert.equal(await step(way), name);
  await after({ type: "parent", node: "bead[8]", to: "moon" });
  assert.equal(await step("parent"), "moon");
});

test("a frozen node moves only with its parent, for programs too", async (t) => {
  const server = await serve(t);
  await server.command({ type: "freeze", node: "moon" });
  assertNear(place(await server.after({ type: "clock", time: 2 }), "moon"), [-1, 0, 0]);
  const reader = await join(t, server, { transforms: 30 });
  assertNear(place(await reader.next("transforms"), "moon"), [-1, 0, 0]);
  assertNear(place(await server.after({ type: "freeze", node: "moon" }), "moon"), [-2, 0, 0]);
});

test("S builds up a step at a time, O reorders, and another selection ends it", async (t) => {
  const server = await serve(t);
  await server.command({ type: "select", node: "moon" });
  for (const steps of [0, 1, 2, 3])
    assert.deepEqual((await server.press("KeyS")).build, { steps, order: REAL_ORDER });
  assert.equal((await server.press("KeyS")).build, null);
  const orders = new Set();
  for (let i = 0; i < 6; i++) orders.add(String((await server.press("KeyO")).build.order));
  assert.equal(orders.size, 6);
  await server.command({ type: "build", steps: 2, order: ["translate", "scale", "rotate"] });
  await server.stateWhere("the scale doubles the move", (is) => is.matrices.local[12] === 2);
  assert.equal((await server.after({ type: "select", node: "hub" })).build, null);
});

test("a refused message says why, and changes nothing", async (t) => {
  const server = await serve(t);
  const presenter = await present(t, server);
  async function refuse(message, reason) {
    const before = teaching(await server.state());
    assert.match((await presenter.refusal(message)) ?? "accepted", reason);
    assert.deepEqual(teaching(await server.state()), before);
  }
  for (const type of ["freeze", "build"]) {
    await refuse({ type }, /select a node first/);
    await refuse({ type: "show", view: type }, /select a node first/);
  }
  await refuse({ type: "select", step: "parent" }, /select a node first/);
  await presenter.command({ type: "select", node: "moon" });
  await refuse({ type: "select", step: "down" }, /step: expected/);
  await refuse({ type: "select", step: "next", node: "hub" }, /not both/);
  await refuse({ type: "show", view: "matrix" }, /expected matrices, camera/);
  await refuse({ type: "show", view: "tree", on: 1 }, /on: expected/);
  await refuse({ type: "freeze", node: "mon" }, /did you mean "moon"/);
  await refuse({ type: "freeze", on: "yes" }, /on: expected/);
  for (const steps of [-1, 4, 1.5, "2", true]) await refuse({ type: "build", steps }, /steps: exp/);
  const twice = ["scale", "scale", "rotate"];
  for (const order of ["SRT", [], twice, [...REAL_ORDER, "scale"], [1, 2, 3]])
    await refuse({ type: "build", order }, /order: expected/);

  await presenter.command({ type: "clock", time: 7 });
  await refuse({ type: "freeze", node: "bead[0]" }, /no finite transform/);
  await presenter.command({ type: "clock", time: 1 });
  for (let i = 0; i < 8; i++) await presenter.command({ type: "freeze", node: `bead[${i}]` });
  await refuse({ type: "freeze" }, /at most 8/);
});

test("a cue's views last until a later cue changes them", async (t) => {
  const { after } = await serve(t);
  const second = await after({ type: "cue", to: 1 });
  assert.deepEqual(second.views, ["matrices", "path"]);
  assert.equal(second.frozen.moon[12], 2, "as it stood at the cue that froze it");
  assert.deepEqual(teaching(await after({ type: "cue", to: 2 })), {
    selected: "moon",
    views: ["tree"],
    frozen: {},
    build: { steps: 1, order: ["translate", "rotate", "scale"] },
  });
  const plain = { selected: null, views: [], frozen: {}, build: null };
  assert.deepEqual(teaching(await after({ type: "cue", to: 3 })), plain);
});

test("a saved view keeps its views, frozen nodes and build-up across a restart", async (t) => {
  const server = await serve(t);
  await server.command({ type: "clock", time: 1.2345 });
  for (const code of ["KeyD", "KeyH", "KeyD", "KeyM", "KeyN", "KeyO"]) await server.press(code);
  await server.command({ type: "clock", time: 5 });
  const saved = teaching(await server.after({ type: "save" }));
  await server.stop();
  const again = await startServer(t, server.file);
  await again.command({ type: "cue", to: SCENE.cues.length });
  assert.deepEqual(teaching(await again.state()), saved);
  assert.deepEqual([saved.views.length, Object.keys(saved.frozen)], [2, ["hub"]]);
});

test("a reload keeps what still has a node, and another lesson keeps nothing", async (t) => {
  const server = await serve(t);
  for (const code of ["KeyT", "KeyD", "KeyH", "KeyD", "KeyH", "KeyS"]) await server.press(code);
  const { frozen } = await server.state();
  writeFileSync(server.file, JSON.stringify({ nodes: [{ name: "sun" }, { name: "hub" }] }));
  const reloaded = await server.stateWhere("it reloads", ({ nodes }) => nodes.sun);
  const kept = { selected: null, views: ["tree"], frozen: { hub: frozen.hub }, build: null };
  assert.deepEqual(teaching(reloaded), kept);
  assertNear(reloaded.nodes.hub.world, frozen.hub);
  const switched = await server.after({ type: "lesson", name: "hat" });
  assert.deepEqual(teaching(switched), { ...kept, views: [], frozen: {} });
});
