// Rooms served by a relay, over a real NATS server.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { joinNats, startNats, startSieve } from "../support/nats.js";
import { alike, readPicture } from "../support/picture.js";
import { run, scratchFolder, startServer } from "../support/programs.js";
import {
  answersWith,
  reachedAt,
  startBehind,
  startRelay,
  startRelayed,
  statusOf,
} from "../support/relays.js";
import { assertNear, CHANNEL, join, openSocket, present } from "../support/socket.js";
import { ball, flag, glb, paint, png, postFile, save, tile } from "../support/specimens.js";
import { until } from "../support/wait.js";

const RADIUS = CHANNEL.firstParam;
const NOISE_SIDE = 900;
const setRadius = (value) => ({ type: "set", name: "radius", value });
const reaches = (client, radius) =>
  client.courseWhere(RADIUS, `the radius is ${radius}`, ({ value }) => value === radius);

/** A relay that hears NATS through a sieve. */
async function startSieved(t, args) {
  const nats = await startNats(t);
  const sieve = await startSieve(t, nats);
  const relay = await startRelay(t, sieve, args);
  return { sieve, serve: (scene) => startBehind(t, scene, nats, relay) };
}

/** A model with a texture of noise, which packs into about 0.7 MB. */
function noisyModel() {
  const material = paint([1, 1, 1, 1], { baseColorTexture: { index: 0 } });
  const noise = png(NOISE_SIDE, () => [Math.random(), Math.random(), Math.random()]);
  return save("noise.glb", glb([{ mesh: tile(), material }, { mesh: ball(20) }], [noise]));
}

const download = async (server, name) =>
  Buffer.from(await (await fetch(`${server.join}assets/${name}`)).arrayBuffer());

/** The files that a room's scene names. */
async function filesOf(t, server) {
  const scene = await download(server, (await join(t, server)).state.scene);
  return [...new Set(scene.toString("latin1").match(/[0-9a-f]{16,}\.[a-z]+/g))];
}

const piecesOf = (sieve, name) =>
  sieve.passed.filter((head) => head.type === "piece" && head.name === name);
const fetchCount = (sieve, name) => piecesOf(sieve, name).filter(({ offset }) => !offset).length;

describe("a relay", { concurrency: 3 }, () => {
  it("answers as the server does, and its address is in the QR code", async (t) => {
    const server = await startRelayed(t, "table");
    await server.command({ type: "clock", time: 2, paused: true });
    await server.command({ type: "show", view: "join", on: true });
    const [there, here] = [await server.state(), await server.local.state()];
    assert.deepEqual(there, here);

    for (const hello of [{}, { key: server.key }, { key: "0".repeat(32) }, { display: true }]) {
      const [far, near] = [await join(t, server, hello), await join(t, server.local, hello)];
      assert.deepEqual({ ...far.welcome, id: 0 }, { ...near.welcome, id: 0 });
      assert.deepEqual({ ...far.state, heads: 0 }, { ...near.state, heads: 0 });
      assert.deepEqual(far.all("error"), near.all("error"));
      if (hello.display) assert.equal(far.state.link, server.join);
    }
    assert.equal(server.port, server.relay.port);
    for (const place of [server, server.local])
      await until("everyone is counted", async () => (await place.state()).viewers === 8);

    const { nodes } = await (await join(t, server, { transforms: 30 })).next("transforms");
    assert.deepEqual(nodes, here.nodes);
    for (const path of ["", "main.js", "api/command", "assets/none", "../health", "../22222222/"])
      assert.equal(await statusOf(server.join + path), await statusOf(server.local.join + path));
  });

  it("serves many rooms, each with its own state and key", async (t) => {
    const nats = await startNats(t);
    const relay = await startRelay(t, nats);
    const starting = Array.from({ length: 12 }, () => startBehind(t, "table", nats, relay));
    const servers = await Promise.all(starting);
    const viewers = await Promise.all(servers.map((server) => join(t, server)));
    await Promise.all(servers.map((server, i) => server.command(setRadius(1 + i / 2))));
    await Promise.all(viewers.map((viewer, i) => reaches(viewer, 1 + i / 2)));
    assert.equal((await servers[0].post(setRadius(9), servers[1].key)).status, 401);

    await servers[0].stop();
    await viewers[0].closed();
    await servers[1].command(setRadius(9));
    await reaches(viewers[1], 9);
  });

  it("is sent each change once, and troubles the server with no watcher", async (t) => {
    const server = await startRelayed(t, "table");
    const second = reachedAt(server, (await startRelay(t, server.nats)).port);
    await answersWith(`${second.join}api/state`, 200);
    const spy = await joinNats(t, server.nats);
    await spy.subscribe("scenecast.>");

    const joining = Array.from({ length: 40 }, (_, i) => join(t, i % 2 ? server : second));
    const viewers = await Promise.all(joining);
    await Promise.all(viewers.map((viewer) => viewer.now()));
    await Promise.all(viewers.map((viewer) => download(server, viewer.state.scene)));
    await server.command(setRadius(7));
    await Promise.all(viewers.map((viewer) => reaches(viewer, 7)));
    await until("the answer is seen", () => spy.heard.some(({ head }) => head.type === "answer"));
    const types = spy.heard.map(({ head }) => head.type);
    const isRoutine = (type) => ["beat", "probe", "time"].includes(type);
    assert.deepEqual(types.filter((type) => !isRoutine(type)), ["post", "change", "answer"]);
  });

  it("leaves roles to the server", async (t) => {
    const server = await startRelayed(t, "table");
    const [presenter, student] = [await present(t, server), await join(t, server)];
    student.send(setRadius(1));
    assert.match((await student.next("error")).message, /only the presenter/);
    for (const key of ["", "short", "0".repeat(32)])
      assert.equal((await server.post(setRadius(1), key)).status, 401);
    for (const body of ["", "{", '{"type":"sett"}'])
      assert.equal((await server.post(body)).status, 400);

    // Until the server has answered a hello with a key, the relay passes on whatever follows.
    const hopeful = await openSocket(t, server);
    hopeful.send({ type: "hello", protocol: 1, key: "0".repeat(32) });
    hopeful.send(setRadius(1));
    assert.equal((await hopeful.next("welcome")).role, "viewer");
    await hopeful.latestWhere("error", "it is refused", ({ message }) => /only the/.test(message));
    assert.equal((await server.local.state()).params.radius, 4);

    student.send({ type: "hand", up: true, name: "Zoë" });
    const { people } = await presenter.latestWhere("people", "a hand is up", (m) => m.people[0]);
    assert.deepEqual(people, [{ id: student.welcome.id, name: "Zoë", hand: true }]);
    presenter.send({ type: "grant", id: student.welcome.id });
    await student.latestWhere("state", "it drives", ({ driver }) => driver === student.welcome.id);
    student.send({ type: "cue", to: "next" });
    assert.match((await student.next("error")).message, /cue: only the presenter/);
    student.send({ ...setRadius(2), seq: 5 });
    await student.latestWhere("state", "its input is acknowledged", ({ ack }) => ack === 5);
    await reaches(presenter, 2);
    student.ws.close();
    await server.stateWhere("control comes back", ({ driver }) => driver === null);
  });

  it("lends control to a viewer whom the server has not met", async (t) => {
    const server = await startRelayed(t, "table");
    const student = await join(t, server);
    const { id } = student.welcome;
    await server.command({ type: "grant", id });
    await student.latestWhere("state", "it drives", ({ driver }) => driver === id);
    student.send(setRadius(2));
    await reaches(student, 2);
    assert.deepEqual([student.all("error"), student.all("welcome").length], [[], 1]);

    await server.command({ type: "grant", id: id + 1000 });
    await server.stateWhere("nobody is found", ({ driver }) => driver === null);
  });

  it("brings a presenter more notes than one NATS message holds", async (t) => {
    const cues = Array.from({ length: 400 }, (_, i) => ({ notes: `${i} ${"é".repeat(2000)}` }));
    const scene = save("long.json", JSON.stringify({ nodes: [{ shape: "box" }], cues }));
    const presenter = await present(t, await startRelayed(t, scene));
    const sent = (await presenter.next("cues")).cues;
    assert.ok(cues.every(({ notes }, i) => sent[i].notes === notes));
    await presenter.next("people");
    await presenter.now();
  });

  it("fetches each asset once, and serves it only in its own room", async (t) => {
    const { sieve, serve } = await startSieved(t);
    const [server, other] = await Promise.all([serve(noisyModel()), serve("table")]);
    const files = await filesOf(t, server);
    assert.ok(files.length >= 2);
    for (const name of files) {
      const original = await download(server.local, name);
      const copies = await Promise.all(Array.from({ length: 8 }, () => download(server, name)));
      assert.ok([...copies, await download(server, name)].every((copy) => copy.equals(original)));
      assert.equal(fetchCount(sieve, name), 1);
      assert.equal(await statusOf(`${other.join}assets/${name}`), 404);
    }
    assert.ok(files.some((name) => piecesOf(sieve, name).length > 10));
  });

  it("keeps no more than --cache, and asks again for a lost piece", async (t) => {
    const { sieve, serve } = await startSieved(t, ["--cache", "1"]);
    const servers = await Promise.all([serve(noisyModel()), serve(noisyModel())]);
    const largest = [];
    for (const server of servers) {
      const names = await filesOf(t, server);
      const files = await Promise.all(names.map((name) => download(server.local, name)));
      const bytes = files.reduce((a, b) => (a.length > b.length ? a : b));
      largest.push({ server, bytes, name: names[files.indexOf(bytes)] });
    }
    for (const { bytes } of largest) assertNear(bytes.length / 2 ** 20, 0.75, 0.24);

    const [first, second] = largest;
    sieve.loses = ({ type, offset }) => type === "piece" && offset > 0 && !sieve.lost.length;
    for (const { server, name, bytes } of [first, first, second, second, first])
      assert.ok((await download(server, name)).equals(bytes));
    assert.deepEqual([fetchCount(sieve, first.name), fetchCount(sieve, second.name)], [2, 1]);
    assert.equal(sieve.lost.length, 1);
  });

  it("gives up a download when the lesson changes under it", async (t) => {
    const { sieve, serve } = await startSieved(t);
    const server = await serve(save("flag.glb", flag()));
    const [name] = await filesOf(t, server);
    sieve.loses = (head) => head.name === name && head.size > 0;
    const waiting = statusOf(`${server.join}assets/${name}`);
    await until("it is being fetched", () => sieve.lost.length);
    await server.command({ type: "lesson", name: "keys" });
    assert.equal((await server.state()).scene, "keys");
    assert.equal(await waiting, 404);
  });

  it("draws a model as the server does, and says that none can be uploaded", async (t) => {
    const server = await startRelayed(t, save("flag.glb", flag()));
    const shoot = async ({ join: link }) => {
      const path = `${scratchFolder()}/shot.png`;
      await run(t, "scenecast-view", [link, "--size", "96x96", "--screenshot", path]);
      return readPicture(path);
    };
    assert.ok(alike(await shoot(server), await shoot(server.local)));
    const { status, error } = await postFile(server, "model?name=flag.glb", flag());
    assert.equal(status, 400);
    assert.match(error, /own server/);
  });

  it("asks for a snapshot after a gap, even if nothing follows it", async (t) => {
    const { sieve, serve } = await startSieved(t);
    const server = await serve("table");
    const [presenter, viewer] = [await present(t, server.local), await join(t, server)];
    const snapshots = () => sieve.passed.filter(({ deed }) => deed).length;
    for (const [radius, next] of [[6, { type: "set", name: "camera.phi", value: 5 }], [7]]) {
      const [before, lost] = [snapshots(), sieve.lost.length];
      sieve.loses = ({ type }) => type === "change" && sieve.lost.length === lost;
      await presenter.command(setRadius(radius));
      if (next) await presenter.command(next);
      await reaches(viewer, radius);
      assert.ok(sieve.lost.length > lost && snapshots() > before);
    }
    assert.equal(viewer.courses[CHANNEL.phi].value, 5);
  });

  it("closes only the sockets that a lost frame could have been for", async (t) => {
    const { sieve, serve } = await startSieved(t);
    const server = await serve("table");
    const [presenter, viewer] = [await present(t, server), await join(t, server)];
    presenter.send({ type: "key", code: "ArrowDown", down: true });
    await viewer.courseWhere(RADIUS, "the key is held", ({ holds }) => holds === 1);
    sieve.loses = ({ type }) => type === "frame" && !sieve.lost.length;
    assert.match((await presenter.closed()).reason, /connect again/);
    await viewer.courseWhere(RADIUS, "the key is let go", ({ holds }) => holds === 0);
    (await present(t, server)).send(setRadius(3));
    await reaches(viewer, 3);
  });

  it("says that it cannot tell what became of a command whose answer is lost", async (t) => {
    const { sieve, serve } = await startSieved(t);
    const server = await serve("table");
    sieve.loses = ({ type }) => type === "answer";
    assert.equal((await server.post(setRadius(7))).status, 504);
    assert.equal((await server.state()).params.radius, 7);
  });

  it("serves a replay, whose playhead the presenter moves", async (t) => {
    const file = `${scratchFolder()}/lecture.scenecast`;
    const live = await startServer(t, "table", { args: ["--record", file] });
    await live.command(setRadius(7));
    await live.command({ type: "lesson", name: "keys" });
    await live.stop();

    const server = await startRelayed(t, "replay", { args: [file] });
    const viewer = await join(t, server);
    for (const [time, scene] of [[0, "table"], [1e6, "keys"]]) {
      await server.command({ type: "clock", time, paused: true });
      await viewer.latestWhere("state", `${scene} is on`, ({ name }) => name === scene);
      const [there, here] = [await server.state(), await server.local.state()];
      assertNear(there.time, here.time);
      assert.deepEqual([there.scene, there.params], [scene, here.params]);
    }
    assert.match(await (await server.post(setRadius(1))).text(), /this is a replay/);
  });
});
