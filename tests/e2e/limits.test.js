// What one viewer can use, beside others who must not notice; and what an operator sees.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { describe, test } from "node:test";
import { launch, program, scratchFolder, startServer } from "../support/programs.js";
import { CHANNEL, join, openSocket, present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

/** On loopback, and yet another machine as far as the server can tell. */
const from = (host) => ({ localAddress: `127.0.0.${host}` });

async function assertUnharmed(server, viewer, radius) {
  await server.command({ type: "set", name: "radius", value: radius });
  await viewer.courseWhere(CHANNEL.firstParam, "it follows", ({ value }) => value === radius);
  assert.equal(viewer.all("error").length, 0);
}

const startWithFiles = (t, count) =>
  startServer(t, "table", { runner: ["prlimit", `--nofile=${count}`, program("scenecast")] });

/** Joins until it is refused with 503, and gives those who got in. */
async function fill(t, server, options) {
  const joined = [];
  await assert.rejects(async () => {
    while (joined.length < 200) joined.push(await join(t, server, {}, options));
  }, /503/);
  return joined;
}

describe("limits", { concurrency: 3 }, () => {
  test("one who never says hello, or never finishes a request, is closed and counts for nothing", async (t) => {
    const server = await startServer(t, "table");
    const viewer = await join(t, server);
    const mute = await openSocket(t, server);
    const unfinished = ["", "GET / HTTP/1.1\r\nHost:"].map((text) => {
      const socket = connect(server.port, "127.0.0.1").on("error", () => {});
      t.after(() => socket.destroy());
      socket.resume().write(text);
      return socket;
    });
    await assertUnharmed(server, viewer, 5);
    assert.equal((await server.state()).viewers, 1);
    await mute.closed();
    assert.deepEqual(mute.messages, []);
    await until("they are closed", () => unfinished.every((socket) => socket.destroyed));
    await assertUnharmed(server, viewer, 6);
  });

  for (const [what, send] of Object.entries({
    probes: (ws) => ws.send('{"type":"ping"}'),
    "raised hands": (ws, i) => ws.send(`{"type":"hand","up":${i % 2 === 0}}`),
    nonsense: (ws) => ws.send("[]"),
    pongs: (ws) => ws.pong("?"),
  }))
    test(`one who floods with ${what} is told why, and closed`, async (t) => {
      const server = await startServer(t, "table");
      const [viewer, flooder] = [await join(t, server), await join(t, server)];
      for (let i = 0; i < 10000; i++) send(flooder.ws, i);
      await assertUnharmed(server, viewer, 5);
      await flooder.latestWhere("error", "it is told", ({ message }) => /^too many/.test(message));
      assert.equal((await flooder.closed()).code, 1008);
      await server.stateWhere("it has gone", ({ viewers }) => viewers === 1);
      await assertUnharmed(server, viewer, 6);
    });

  test("one who floods and never reads is closed too", async (t) => {
    const server = await startServer(t, "table");
    const [viewer, flooder] = [await join(t, server), await join(t, server)];
    flooder.ws.pause();
    for (let i = 0; i < 8000; i++) flooder.send({ type: "blur" });
    await assertUnharmed(server, viewer, 5);
    await server.stateWhere("it has gone", ({ viewers }) => viewers === 1);
  });

  test("a presenter's fast mouse is no flood", async (t) => {
    const presenter = await present(t, await startServer(t, "table"));
    for (let i = 0; i < 8000; i++) presenter.send({ type: "drag", dx: 0.001 });
    await presenter.command({ type: "blur" });
  });

  test("1,000 students behind one address all get in, with as few as 4,096 files", async (t) => {
    const server = await startWithFiles(t, 4096);
    const students = [];
    while (students.length < 1000)
      students.push(
        ...(await Promise.all(Array.from({ length: 100 }, () => join(t, server, {}, from(2))))),
      );
    await server.command({ type: "set", name: "radius", value: 9 });
    await until("all follow", () =>
      students.every(({ courses }) => courses[CHANNEL.firstParam].value === 9),
    );
    assert.equal((await server.state()).viewers, 1000);
    assert.equal((await server.stop()).stderr, "");
  });

  test("one address cannot fill the server, and a full one says so and recovers", async (t) => {
    const server = await startWithFiles(t, 100);
    const greedy = await fill(t, server, from(2));
    assert.equal(greedy.length, (100 - 32) / 2);
    const others = await fill(t, server, from(3));
    assert.ok(others.length > 0);

    const socket = connect(server.port, "127.0.0.1").on("error", () => {});
    t.after(() => socket.destroy());
    assert.match(String(await once(socket, "data")), /^HTTP\/1.1 503[^]*the server is full\n$/);

    for (const { ws } of greedy) ws.terminate();
    await until("there is room again", () => join(t, server, {}, from(2)).catch(() => null));
    await assertUnharmed(server, others[0], 5);
    const { stderr } = await server.stop();
    assert.match(
      stderr,
      /^.*only 100 files may be open.*\n.*one address has too many connections\n$/,
    );
  });

  test("a long name is refused, as is a 257th stream of transforms without the key", async (t) => {
    const server = await startServer(t, "table");
    const latecomer = await openSocket(t, server);
    const refusalOf = async (fields) => {
      latecomer.send({ type: "hello", protocol: 1, ...fields });
      return (await latecomer.next("error")).message;
    };
    assert.match(await refusalOf({ name: "n".repeat(64) }), /name/);
    await Promise.all(Array.from({ length: 256 }, () => join(t, server, { transforms: 0.01 })));
    assert.match(await refusalOf({ transforms: 1 }), /at most 256/);
    await join(t, server, { transforms: 1, key: server.key });
  });

  test("a huge api/state is rationed, but not for the presenter", async (t) => {
    const nodes = [{ name: "n".repeat(60), repeat: 20000 }];
    const server = await startServer(t, save("huge.json", JSON.stringify({ nodes })));
    const ask = async (headers) =>
      (await fetch(`${server.join}api/state`, { method: "HEAD", headers })).status;
    const statuses = await Promise.all(Array.from({ length: 60 }, () => ask()));
    assert.equal(await ask({ Authorization: `Bearer ${server.key}` }), 200);
    assert.deepEqual(new Set(statuses), new Set([200, 429]));
  });
});

describe("operating", () => {
  test("/health needs no code, and tells nothing else", async (t) => {
    const response = await fetch(new URL("/health", (await startServer(t, "table")).join));
    assert.deepEqual([response.status, await response.text()], [200, '{"ok":true}']);
    assert.equal(response.headers.get("cache-control"), "no-store");
  });

  test("a service's log is short, and has no key, pairing code or name", async (t) => {
    const stateFolder = scratchFolder();
    const first = await startServer(t, "table", { stateFolder });
    await first.stop();
    const args = ["table", "--bind", "127.0.0.1", "--port", "0", "--state", stateFolder];
    const service = launch(t, program("scenecast"), args, { env: { JOURNAL_STREAM: "1:1" } });
    await until("it listens", () => service.output.stdout.includes(first.join));

    const presenter = await present(t, first);
    presenter.send({ type: "pair" });
    const pair = (await presenter.next("pairing")).link.split("#pair=")[1];
    await join(t, first, { pair, name: "A name" });
    await join(t, first, { key: "a guess" });
    await first.post("{", first.key);
    await first.post("{}", "a guess");
    await fetch(`${first.join}nothing?key=${first.key}`);

    const { stdout, stderr } = await service.stop();
    for (const secret of [first.key, pair, "A name", "a guess"])
      assert.ok(!(stdout + stderr).includes(secret));
    assert.match(stderr, /^Resumed [^\n]*\n$/);
    assert.ok(stdout.trim().split("\n").length <= 8);
  });
});
