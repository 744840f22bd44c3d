// Every message from a client, by WebSocket and by POST: what it does, and who may send it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { scratchFolder, startServer, startServerAt } from "../support/programs.js";
import { assertNear, join, openSocket, present } from "../support/socket.js";
import { until } from "../support/wait.js";

const MAX_MESSAGE = 16384;

const SCENE = {
  params: {
    radius: { value: 4, min: 0.5, max: 10 },
    turn: { value: 0, min: 0, max: 360, wrap: true },
  },
  camera: { target: [0, 2, 0], distance: 16, theta: 90, phi: 0 },
  nodes: [
    { name: "hub", position: [10, 0, 0], children: [{ name: "arm", position: [0, 1, 0] }] },
    { name: "moon", shape: "sphere", position: [0, 0, "radius"] },
    { name: "void", position: ["1/(radius - 4)", 0, 0] },
    { shape: "box" },
  ],
  keys: { Space: { set: { radius: 7 } } },
  buttons: { Grow: { step: { radius: 1 } } },
};

function startPaused(t, scene = SCENE) {
  const file = `${scratchFolder()}/orbit.json`;
  writeFileSync(file, JSON.stringify(scene));
  return startServerAt(t, file, 1);
}

const set = (name, value) => ({ type: "set", name, value });
const angles = ({ camera }) => [camera.theta, camera.phi];
const distance = ({ camera }) => camera.distance;
const target = ({ camera }) => camera.target;
const radius = ({ params }) => params.radius;
const place = (name) => (state) => state.nodes[name].world.slice(12, 15);

// A message, what to read from the state afterwards, and its value. Each starts from the file.
const EFFECTS = [
  [{ type: "key", code: "Space", down: true }, radius, 7],
  [{ type: "key", code: "Space", down: false }, radius, 4],
  [{ type: "key", code: "KeyQ", down: true }, radius, 4],
  [{ type: "button", name: "Grow", down: true }, radius, 5],
  [{ type: "blur" }, radius, 4],
  [{ type: "drag", dx: 0.25, dy: 0 }, angles, [180, 0]],
  [{ type: "drag", dx: -0.5, dy: -0.125, held: true }, angles, [270, 315]],
  [{ type: "drag", dx: 0, dy: 0.25, shift: true }, distance, 32],
  [{ type: "drag", dx: 0, dy: 0.25, alt: true }, target, [0, 6, 0]],
  [{ type: "drag", dx: 0.25, dy: 0.5, button: 2 }, target, [-4, 10, 0]],
  [{ type: "wheel", dy: 2 }, distance, 16 * 1.1 ** 2],
  [{ type: "wheel", dy: -1, alt: true }, target, [0, 0.4, 0]],
  [set("radius", 3), place("moon"), [0, 0, 3]],
  [set("radius", 1e300), radius, 10],
  [set("turn", -30), ({ params }) => params.turn, 330],
  [set("camera.theta", 720), angles, [0, 0]],
  [set("camera.theta", -1e-13), angles, [0, 0]],
  [set("camera.distance", 5), distance, 5],
  [set("camera.fov", 30), ({ camera }) => camera.fov, 30],
  [set("camera.target", [1, 2, 3]), target, [1, 2, 3]],
  [set("camera.projection", "orthographic"), (s) => +(s.camera.projection === "orthographic"), 1],
  [set("camera.projection", "OrthoGraphic"), (s) => +(s.camera.projection === "orthographic"), 1],
  [{ type: "clock", time: 3.5, paused: true, speed: 2 }, (s) => [s.time, s.speed], [3.5, 2]],
  [{ type: "parent", node: "moon", to: "arm" }, place("moon"), [10, 1, 4]],
  [{ type: "parent", node: "arm", to: null }, place("arm"), [0, 1, 0]],
  [{ type: "lesson", name: "table" }, ({ scene }) => +(scene === "table"), 1],
];

const REFUSALS = [
  ["", /not valid JSON/],
  ["{", /not valid JSON/],
  ['{"type":"blur"} x', /not valid JSON/],
  ['{"type":"blur",}', /not valid JSON/],
  ['{"type":"set","name":"radius\\u0000","value":1}', /not valid JSON/],
  ["[".repeat(5000), /not valid JSON/],
  ["[]", /object with a "type"/],
  [{ type: 1 }, /object with a "type"/],
  [{ type: "darg" }, /unknown message type "darg".*drag/],
  [{ type: "wheel", dy: 1, shfit: true }, /^wheel: unknown field "shfit".*shift/],
  ['{"type":"wheel","dy":1,"dy":2}', /dy: given twice/],
  [{ type: "wheel" }, /^wheel: dy: missing/],
  [{ type: "wheel", dy: "1" }, /^wheel: dy: expected a number/],
  [{ type: "key", code: "Space" }, /^key: down: missing/],
  [{ type: "key", code: "Space", down: 1 }, /^key: down: expected true or false/],
  [{ type: "key", code: 32, down: true }, /^key: code: expected text/],
  [{ type: "key", code: "K".repeat(128), down: true }, /^key: code: expected text/],
  [{ type: "button", name: "Grwo", down: true }, /no button "Grwo".*Grow/],
  [{ type: "drag" }, /^drag: expected dx, dy or held/],
  [{ type: "drag", dx: 0.1, dy: null }, /^drag: dy: expected a number/],
  [{ type: "drag", dx: 0.1, button: 3 }, /^drag: button: expected 0, 1 or 2/],
  [{ type: "drag", dx: 0.1, button: 0.5 }, /^drag: button: expected 0, 1 or 2/],
  [{ type: "drag", dx: 0.1, alt: "yes" }, /^drag: alt: expected true or false/],
  ['{"type":"drag","dx":1e999}', /^drag: dx: expected a number/],
  [set("raduis", 1), /unknown parameter "raduis".*radius/],
  [set("", 1), /unknown parameter/],
  [set("radius"), /^set: value: expected a finite number/],
  ['{"type":"set","name":"radius","value":1e999}', /value: expected a finite number/],
  [set("camera.target", [1, 2]), /expected \[x, y, z\]/],
  [set("camera.target", [1, 2, "3"]), /expected a finite number/],
  [set("camera.projection", "fisheye"), /"perspective" or "orthographic"/],
  [{ type: "clock" }, /^clock: expected time, paused or speed/],
  [{ type: "clock", time: 2, paused: 0 }, /^clock: paused: expected true or false/],
  [{ type: "clock", time: 2, speed: 1e9 }, /^clock: speed: expected a number/],
  [{ type: "parent", node: "moon" }, /^parent: to: expected text/],
  [{ type: "parent", node: "mon", to: "hub" }, /unknown node "mon".*moon/],
  [{ type: "parent", node: "", to: "hub" }, /unknown node/],
  [{ type: "parent", node: "moon", to: "" }, /unknown node/],
  [{ type: "parent", node: "hub", to: "arm" }, /cycle/],
  [{ type: "parent", node: "hub", to: "hub" }, /cycle/],
  [{ type: "lesson", name: "scenes/hat.json" }, /unknown lesson/],
];

// Each gives `command`, and `refusal`, which returns why a message was refused.
const CARRIERS = {
  async WebSocket(t, server) {
    const { command, send, next } = await present(t, server);
    return { command, refusal: async (message) => (send(message), (await next("error")).message) };
  },
  POST: (_t, server) => ({
    command: server.command,
    async refusal(message) {
      const response = await server.post(message);
      assert.equal(response.status, 400, JSON.stringify(message));
      return (await response.json()).error;
    },
  }),
};

for (const [carrier, open] of Object.entries(CARRIERS)) {
  test(`by ${carrier}, each message has its effect`, async (t) => {
    const server = await startPaused(t);
    const { command } = await open(t, server);
    for (const [message, read, expected] of EFFECTS) {
      await t.test(JSON.stringify(message), async () => {
        await server.command({ type: "lesson", name: "orbit" });
        await command(message);
        assertNear(read(await server.state()), expected);
      });
    }
  });

  test(`by ${carrier}, a bad message says what is wrong and changes nothing`, async (t) => {
    const server = await startPaused(t);
    const { refusal } = await open(t, server);
    const before = await server.state();
    for (const [message, why] of REFUSALS) assert.match(await refusal(message), why);
    assert.deepEqual(await server.state(), before);
  });
}

test("without the key, nothing can be changed", async (t) => {
  const server = await startPaused(t);
  const viewer = await join(t, server);
  const before = await server.state();
  assert.equal(viewer.welcome.role, "viewer");
  for (const [message] of EFFECTS) {
    viewer.send(message);
    assert.match((await viewer.next("error")).message, /only the presenter/);
    for (const key of [null, "0".repeat(32), server.key.slice(1), `${server.key}0`]) {
      const response = await server.post(message, key);
      assert.equal(response.status, 401);
      assert.match((await response.json()).error, /presenter's key/);
    }
  }
  assert.deepEqual(await server.state(), before);
});

test("a wrong key gets an error, then a viewer's welcome", async (t) => {
  const server = await startServer(t);
  for (const key of ["0".repeat(32), "", 7]) {
    const [error, welcome] = (await join(t, server, { key })).messages;
    assert.match(error.message, /not the presenter's key/);
    assert.deepEqual([welcome.role, welcome.lessons], ["viewer", undefined]);
  }
});

test("hello comes first, once, and may be tried again", async (t) => {
  const server = await startServer(t);
  const client = await openSocket(t, server);
  const hello = { type: "hello", protocol: 1 };
  for (const [message, why] of [
    [{ type: "ping" }, /first message must be/],
    [{ type: "hello" }, /protocol: expected 1/],
    [{ ...hello, protocol: 2 }, /protocol: expected 1/],
    [{ ...hello, name: 7 }, /name: expected text/],
    [{ ...hello, display: 1 }, /display: expected true or false/],
    [{ ...hello, transforms: -1, key: server.key }, /transforms: expected a number/],
  ]) {
    client.send(message);
    assert.match((await client.next("error")).message, why);
  }
  assert.equal((await server.state()).viewers, 0);

  client.send({ ...hello, name: "Zoë" });
  assert.equal((await client.next("welcome")).role, "viewer");
  client.send({ ...hello, key: server.key });
  assert.match((await client.next("error")).message, /already said/);
});

test("viewers are counted, and each has its own id", async (t) => {
  const server = await startServer(t);
  const clients = [await join(t, server), await present(t, server)];
  assert.notEqual(clients[0].welcome.id, clients[1].welcome.id);
  assert.equal((await server.state()).viewers, 2);
  clients[0].ws.close();
  clients[1].ws.terminate();
  await server.stateWhere("both have left", ({ viewers }) => viewers === 0);
});

test("a presenter's input is acknowledged, accepted or not", async (t) => {
  const server = await startPaused(t);
  const presenter = await present(t, server);
  const acknowledged = (seq) =>
    until(`${seq} is acknowledged`, () => presenter.all("state").find(({ ack }) => ack === seq));
  presenter.send({ ...set("radius", 2), seq: 1 });
  assert.equal((await acknowledged(1)).courses[12][1], 2);
  presenter.send({ ...set("radius", "wide"), seq: 2 });
  assert.equal((await acknowledged(2)).courses[12][1], 2);
  for (const seq of [0, 2.5, 2 ** 32, "3"]) {
    const client = await present(t, server);
    client.send({ type: "blur", seq });
    assert.match((await client.next("error")).message, /whole number from 1 to 4294967295/);
  }
});

test("a world that is not finite is null", async (t) => {
  const server = await startPaused(t);
  assert.equal((await server.state()).nodes.void.world, null);
});

test("an eye given by formula has derived angles, which cannot be set", async (t) => {
  const camera = { eye: ["3*t", 0, "3*t"], target: [0, 0, 0] };
  const server = await startPaused(t, { camera, nodes: [{ shape: "box" }] });
  assert.equal((await server.post(set("camera.theta", 10))).status, 400);
  const state = await server.state();
  assertNear([...angles(state), distance(state)], [45, 0, 3 * Math.SQRT2]);
});

test("a message may come in fragments, with pings between them", async (t) => {
  const server = await startPaused(t);
  const presenter = await present(t, server);
  const bytes = Buffer.from(JSON.stringify(set("rayon é", 2)));
  for (const byte of bytes) {
    presenter.ws.send(Buffer.of(byte), { binary: false, fin: false });
    presenter.ws.ping("between");
  }
  presenter.ws.send("", { fin: true });
  assert.match((await presenter.next("error")).message, /unknown parameter "rayon é"/);
  await presenter.command(set("radius", 2));
});

test("binary and oversized messages are refused, and the socket goes on", async (t) => {
  const server = await startPaused(t);
  const presenter = await present(t, server);
  const padded = (value, size) => JSON.stringify(set("radius", value)).padStart(size);
  await presenter.command(padded(2, MAX_MESSAGE));
  for (const size of [MAX_MESSAGE + 1, 1 << 20]) {
    presenter.send(padded(3, size));
    assert.match((await presenter.next("error")).message, /at most 16384 bytes/);
  }
  presenter.ws.send(Buffer.from(padded(3, 0)));
  assert.match((await presenter.next("error")).message, /not a binary one/);
  await presenter.command({ type: "button", name: "Grow", down: true });
  assert.equal(radius(await server.state()), 3);
});

test("an endless message, or text that is not UTF-8, closes that socket alone", async (t) => {
  const server = await startServer(t);
  const [endless, garbled] = [await join(t, server), await join(t, server)];
  await join(t, server);
  endless.ws.send(" ".repeat((4 << 20) + 1), { fin: false });
  garbled.ws.send(Buffer.of(0x22, 0xff, 0x22), { binary: false });
  assert.equal((await endless.closed()).code, 1009);
  assert.equal((await garbled.closed()).code, 1007);
  await server.stateWhere("one viewer is left", ({ viewers }) => viewers === 1);
});

test("a burst of messages is answered in full", async (t) => {
  const server = await startServer(t);
  const viewer = await join(t, server);
  for (let i = 0; i < 2000; i++) viewer.send({ type: "blur" });
  await viewer.now();
  assert.equal(viewer.all("error").length, 2000);
});
