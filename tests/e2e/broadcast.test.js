// What screens are sent: at which rate, with which lead, and what happens to one that falls behind.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { scratchFolder, startServer } from "../support/programs.js";
import { assertNear, CHANNEL, join, present } from "../support/socket.js";
import { until } from "../support/wait.js";

const DISPLAY_INTERVAL_S = 1 / 60;
const AUDIENCE_INTERVAL_S = 0.055;

const drag = { type: "drag", dx: 0.00123456, dy: 0.00031415, held: true };
const updates = (client) => [...client.all("move"), ...client.all("change")];

const agrees = (client, theta) =>
  client.courseWhere(CHANNEL.theta, "it agrees", ({ value }) => Math.abs(value - theta) < 1e-8);

test("each kind of screen is told its lead", async (t) => {
  const server = await startServer(t);
  assert.equal((await present(t, server)).state.lead, 0.03);
  assertNear((await join(t, server)).state.lead, AUDIENCE_INTERVAL_S + 0.05);

  const displays = await Promise.all(
    Array.from({ length: 70 }, () => join(t, server, { display: true })),
  );
  assert.equal(displays.filter(({ state }) => state.lead === 0.03).length, 63);
});

test("fast input is merged to each rate, and everyone ends on the exact value", async (t) => {
  const server = await startServer(t);
  const presenter = await present(t, server);
  const display = await join(t, server, { display: true });
  const viewer = await join(t, server);

  const start = await presenter.now();
  while (updates(viewer).length < 15) {
    presenter.send(drag);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  await presenter.now();
  const { theta } = (await server.state()).camera;
  for (const client of [presenter, display, viewer]) await agrees(client, theta);

  const elapsed = (await presenter.now()) - start;
  assert.ok(updates(display).length <= elapsed / DISPLAY_INTERVAL_S + 2);
  assert.ok(updates(viewer).length <= elapsed / AUDIENCE_INTERVAL_S + 2);
  const moves = viewer.texts.filter((text) => text.includes('"move"'));
  const meanBytes = moves.reduce((sum, text) => sum + text.length + 2, 0) / moves.length;
  assert.ok(meanBytes / AUDIENCE_INTERVAL_S <= 1200, `a move takes ${meanBytes} bytes`);
});

test("a latecomer's one snapshot says what the others were told in pieces", async (t) => {
  const server = await startServer(t, "mobile");
  const early = [await join(t, server), await join(t, server, { display: true })];
  const presenter = await present(t, server);
  for (const message of [
    drag,
    { type: "clock", speed: 3 },
    { type: "parent", node: "cube1", to: "hook" },
    { type: "set", name: "speed", value: 50 },
    { type: "wheel", dy: 1 },
    { type: "clock", paused: true },
    drag,
  ])
    await presenter.command(message);

  const late = await join(t, server);
  const essence = (client) => JSON.stringify(client.courses.map((c) => [c.value, c.rate, c.drift]));
  for (const client of early) {
    await until("it agrees", () => essence(client) === essence(late));
    assert.deepEqual(client.all("state").at(-1).parents, { cube1: "hook" });
  }
  const { value, drift, anchor } = late.courses[CHANNEL.firstParam + 1];
  const turn = (value + drift * (late.courses[CHANNEL.time].value - anchor)) % 360;
  assertNear(turn, (await server.state()).params.turn);
});

test("a new lesson reaches every screen, with no course of the old one", async (t) => {
  const server = await startServer(t, "keys");
  const viewer = await join(t, server);
  await server.command({ type: "set", name: "y", value: 1.23456789 });
  await viewer.next("move");
  await server.command({ type: "lesson", name: "table" });
  const state = await viewer.next("state");
  assert.equal(state.name, "table");
  assert.notEqual(state.scene, viewer.state.scene);

  await server.command({ type: "clock", paused: true });
  await viewer.courseWhere(CHANNEL.paused, "it is paused", ({ value }) => value === 1);
  assert.equal(viewer.courses.length, state.courses.length);
});

test("a stalled reader delays nobody, and then gets the present, not a backlog", async (t) => {
  // Long names in `parents` make snapshots large enough to fill the kernel's buffers.
  const [hub, bead] = ["hub", "bead"].map((name) => name.padEnd(120, "_"));
  const file = `${scratchFolder()}/beads.json`;
  const nodes = [{ name: hub }, { name: bead, repeat: 250, shape: "box" }];
  writeFileSync(file, JSON.stringify({ nodes }));
  const server = await startServer(t, file);
  const reparent = (i) => ({ type: "parent", node: `${bead}[${i}]`, to: hub });
  const presenter = await present(t, server);
  for (let i = 0; i < 250; i++) presenter.send(reparent(i));
  await presenter.now();

  const stalled = await join(t, server, { display: true });
  const healthy = await join(t, server, { display: true });
  stalled.ws.pause();
  const ROUNDS = 100;
  for (let theta = 1; theta <= ROUNDS; theta++) {
    presenter.send(reparent(0));
    presenter.send({ type: "set", name: "camera.theta", value: theta });
    await agrees(healthy, theta);
  }
  stalled.ws.resume();
  await agrees(stalled, ROUNDS);
  assert.ok(healthy.messages.length > ROUNDS);
  assert.ok(stalled.messages.length < ROUNDS / 2, `it was sent ${stalled.messages.length}`);
  assert.equal(stalled.messages.at(-1).type, "state");
});

test("a client that asks and never reads is dropped", async (t) => {
  const server = await startServer(t);
  const deaf = await join(t, server);
  deaf.ws.pause();
  for (let i = 0; i < 50000; i++) deaf.send({ type: "blur" });
  await server.stateWhere("it is dropped", ({ viewers }) => viewers === 0);
});
