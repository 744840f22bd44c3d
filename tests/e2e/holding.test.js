// Held keys, and every way in which they are let go. Times are read from the server's courses.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { startServer } from "../support/programs.js";
import { assertNear, CHANNEL, join, openSocket, present } from "../support/socket.js";
import { until } from "../support/wait.js";

const X = CHANNEL.firstParam;
const Y = CHANNEL.firstParam + 1;
const TIMEOUT_S = 2;
const ROUNDING_S = 0.002;

const key = (code, down = true) => ({ type: "key", code, down });

async function watch(t, scene) {
  const server = await startServer(t, scene);
  const display = await join(t, server, { display: true });
  const rateIs = (channel, rate) =>
    display.courseWhere(channel, `the rate is ${rate}`, (course) => course.rate === rate);
  return { server, display, rateIs };
}

describe("holding", { concurrency: true }, () => {
  it("changes the table's radius by 2 a second, while paused too, in two messages", async (t) => {
    const { server, display, rateIs } = await watch(t, "table");
    const presenter = await present(t, server);
    await presenter.command({ type: "clock", paused: true });
    await rateIs(CHANNEL.time, 0);
    for (const [code, rate] of Object.entries({ ArrowUp: 2, ArrowDown: -2 })) {
      const before = display.messages.length;
      presenter.send(key(code));
      const pressed = await rateIs(X, rate);
      await server.stateWhere("it moves", (s) => Math.abs(s.params.radius - pressed.value) > 0.2);
      presenter.send(key(code, false));
      const released = await rateIs(X, 0);
      const unlimited = pressed.value + rate * (released.at - pressed.at);
      assertNear(released.value, Math.min(Math.max(unlimited, 0.5), 10));
      assertNear((await server.state()).params.radius, released.value);
      assert.equal(display.messages.length - before, 2);
    }
  });

  it("stops at the end of the range, and comes straight back", async (t) => {
    const { server, rateIs } = await watch(t, "table");
    const presenter = await present(t, server);
    await presenter.command({ type: "set", name: "radius", value: 9.9 });
    presenter.send(key("ArrowUp"));
    await server.stateWhere("it reaches 10", ({ params }) => params.radius === 10);
    presenter.send(key("ArrowUp", false));
    presenter.send(key("ArrowDown"));
    assert.equal((await rateIs(X, -2)).value, 10);
  });

  it("adds up several keys and controllers, but not a key's repeats", async (t) => {
    const { server, rateIs } = await watch(t, "keys");
    const [first, second] = [await present(t, server), await present(t, server)];
    for (const code of ["ArrowRight", "ArrowRight", "ArrowUp"]) first.send(key(code));
    await rateIs(Y, 1.5);
    assert.equal((await rateIs(X, 1.5)).holds, 1);
    await second.command(key("ArrowUp", false));
    second.send(key("ArrowRight"));
    assert.equal((await rateIs(X, 3)).holds, 2);
    first.send(key("ArrowLeft"));
    assert.equal((await rateIs(X, 1.5)).holds, 3);
    assert.equal((await rateIs(Y, 1.5)).holds, 1);
  });

  for (const [event, leave] of Object.entries({
    blur: (client) => client.send({ type: "blur" }),
    "a close": (client) => client.ws.close(),
    "a lost connection": (client) => client.ws.terminate(),
  })) {
    it(`ends on ${event}, for that controller alone`, async (t) => {
      const { server, rateIs } = await watch(t, "keys");
      const [leaving, staying] = [await present(t, server), await present(t, server)];
      await staying.command(key("ArrowRight"));
      for (const code of ["ArrowRight", "ArrowUp"]) leaving.send(key(code));
      await rateIs(Y, 1.5);
      leave(leaving);
      await rateIs(Y, 0);
      assert.equal((await rateIs(X, 1.5)).holds, 1);
    });
  }

  it("ends with the lesson, and the late release does nothing", async (t) => {
    const { server } = await watch(t, "keys");
    const presenter = await present(t, server);
    await presenter.command(key("ArrowUp"));
    await presenter.command({ type: "lesson", name: "table" });
    await presenter.command(key("ArrowUp", false));
    const { value, rate, holds } = (await join(t, server)).courses[X];
    assert.deepEqual([value, rate, holds], [4, 0, 0]);
  });

  it("lasts for as long as pings are answered", async (t) => {
    const { server, display, rateIs } = await watch(t, "keys");
    const presenter = await present(t, server);
    presenter.send(key("ArrowRight"));
    const pressed = await rateIs(X, 1.5);
    await until("the timeout passes", async () => (await display.now()) > pressed.at + 3);
    assert.deepEqual(display.courses[X], pressed);
  });

  it("ends after 2 s without a pong, and can begin again", async (t) => {
    const { server, rateIs } = await watch(t, "keys");
    const presenter = await present(t, server, { autoPong: false });
    presenter.send(key("ArrowRight"));
    const pressed = await rateIs(X, 1.5);
    const released = await rateIs(X, 0);
    assert.ok(released.at - pressed.at >= TIMEOUT_S - ROUNDING_S);
    presenter.send(key("ArrowRight"));
    await rateIs(X, 1.5);
  });

  it("ends 2 s after each key's latest POST", async (t) => {
    const { server, display, rateIs } = await watch(t, "keys");
    await server.command(key("ArrowRight"));
    await server.command(key("ArrowUp"));
    const pressed = await rateIs(X, 1.5);
    await until("a while passes", async () => (await display.now()) > pressed.at + 0.5);
    const repeatedAt = await display.now();
    await server.command(key("ArrowUp"));
    assert.ok((await rateIs(X, 0)).at - pressed.at >= TIMEOUT_S - ROUNDING_S);
    assert.ok((await rateIs(Y, 0)).at - repeatedAt >= TIMEOUT_S - ROUNDING_S);
  });

  it("a socket is kept only if it says hello", async (t) => {
    const { server, display } = await watch(t, "keys");
    await (await openSocket(t, server)).closed();
    assert.ok((await display.now()) > 9);
  });
});
