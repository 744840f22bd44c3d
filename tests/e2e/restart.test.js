// A server is killed and started again, its disk fails, and its clocks are moved.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join as joinPath } from "node:path";
import { describe, test } from "node:test";
import { startHall } from "../bench/support/hall.js";
import { fakeClocks } from "../support/clocks.js";
import { ROOT, run, scratchFolder, startServer } from "../support/programs.js";
import { CHANNEL, assertNear, join, present } from "../support/socket.js";
import { flag, postFile, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const HOUR = 3600;
const WEEK = 7 * 24 * HOUR;

function inRoom(server, ...names) {
  const rooms = joinPath(server.stateFolder, "rooms");
  return joinPath(rooms, fs.readdirSync(rooms)[0], ...names);
}
const filesIn = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

const savedWhere = (server, what, holds) =>
  until(what, () => {
    const path = inRoom(server, "present.json");
    const saved = fs.existsSync(path) && JSON.parse(fs.readFileSync(path));
    return saved && holds(saved) && saved;
  });

/** Pauses at a time, and waits until that, and so all before it, is on the disk. */
async function pauseAndSave(server, time) {
  await server.command({ type: "clock", time, paused: true });
  await savedWhere(server, "it is saved", (saved) => valueOf(saved, CHANNEL.time) === time);
}
const valueOf = (saved, channel) => Object.values(saved.channels)[channel].value;

/** The same command, so `--port 0` again. */
async function restart(t, server, scene, options) {
  await server.stop("SIGKILL");
  return startServer(t, scene, { stateFolder: server.stateFolder, ...options });
}
const says = (server, pattern) =>
  until(`the terminal says ${pattern}`, () => pattern.test(server.output.stderr));
const refusalOf = (t, server, ...args) =>
  run(t, "scenecast", [
    "table",
    "--bind",
    "127.0.0.1",
    "--port",
    "0",
    "--state",
    server.stateFolder,
    ...args,
  ]);

async function dropFlag(t, server) {
  assert.equal((await postFile(server, "model?name=flag.glb", flag())).status, 200);
  return `assets/${(await join(t, server)).state.scene}`;
}

describe("after kill -9", { concurrency: 4 }, () => {
  test("the links, lesson, cue, time, parameters, camera and views are as they were", async (t) => {
    const server = await startServer(t, "keys");
    for (const command of [
      { type: "lesson", name: "table" },
      { type: "cue", to: 4 },
      { type: "set", name: "radius", value: 7.5 },
      { type: "set", name: "camera.theta", value: 123 },
      { type: "set", name: "camera.projection", value: "orthographic" },
      { type: "parent", node: "box", to: "table" },
      { type: "show", view: "tree", on: true },
      { type: "lock", on: true },
      { type: "clock", speed: 2 },
    ])
      await server.command(command);
    await pauseAndSave(server, 12.25);
    const before = await server.stateWhere(
      "the cue has eased in",
      ({ camera }) => camera.phi === 24 && camera.distance === 14.3 && camera.target[1] === 3.4,
    );

    const again = await restart(t, server, "keys");
    assert.deepEqual([again.join, again.key], [server.join, server.key]);
    assert.deepEqual(await again.state(), before);
    await says(again, /^Resumed table where it stopped, at 12\.\d s and cue 5\.$/m);
    for (const name of ["", "room.json", "present.json"])
      assert.equal(fs.statSync(inRoom(again, name)).mode & 0o077, 0, `${name} is private`);
  });

  test("a running clock goes on, a held key is let go, and every viewer comes back", async (t) => {
    const server = await startServer(t, "table");
    const hall = await startHall(t, server, 20);
    const { epoch } = await hall.allLive("the hall has joined");
    await server.command({ type: "clock", time: 500 });
    const presenter = await present(t, server);
    await presenter.command({ type: "key", code: "ArrowUp", down: true });
    await savedWhere(server, "it has grown", (saved) => valueOf(saved, CHANNEL.firstParam) > 4);

    const again = await restart(t, server, "table");
    const { courses } = await join(t, again);
    const [clock, radius] = [courses[CHANNEL.time], courses[CHANNEL.firstParam]];
    assert.ok(clock.value >= 500 && clock.rate === 1);
    assert.ok(radius.value > 4 && radius.rate === 0 && radius.holds === 0);
    await hall.allLive("all are back", (report) => !report.epoch.includes(epoch[0]));
    await hall.agreesWith(again);
  });

  test("a paired phone still presents, and a student who was lent control does not", async (t) => {
    const server = await startServer(t, "table");
    const presenter = await present(t, server);
    presenter.send({ type: "pair" });
    const pair = (await presenter.next("pairing")).link.split("#pair=")[1];
    const { key } = (await join(t, server, { pair })).welcome;
    await pauseAndSave(server, 1);
    await presenter.command({ type: "grant", id: (await join(t, server)).welcome.id });
    await server.stop();

    const again = await restart(t, server, "table");
    assert.equal((await join(t, again, { key })).welcome.role, "presenter");
    assert.equal((await again.state()).driver, null);
  });

  test("a dropped model is back, and its files go when it does", async (t) => {
    const server = await startServer(t, "table");
    await dropFlag(t, server);
    await pauseAndSave(server, 2);
    const kept = filesIn(inRoom(server, "dropped"));
    assert.ok(kept.length > 1);

    const again = await restart(t, server, "table", { env: { XDG_CACHE_HOME: scratchFolder() } });
    assert.equal((await again.state()).scene, "flag");
    for (const name of kept) {
      const response = await fetch(`${again.join}assets/${name}`);
      assert.ok(response.ok && (await response.arrayBuffer()).byteLength > 0, name);
    }
    await again.command({ type: "lesson", name: "table" });
    await until("they are gone", () => filesIn(inRoom(again, "dropped")).length === 0);
  });

  test("a dropped model whose files are damaged gives way to the scene", async (t) => {
    const server = await startServer(t, "table");
    await dropFlag(t, server);
    await pauseAndSave(server, 2);
    await server.stop("SIGKILL");
    for (const name of filesIn(inRoom(server, "dropped")))
      fs.truncateSync(inRoom(server, "dropped", name), 20);
    const again = await restart(t, server, "table");
    assert.equal((await again.state()).scene, "table");
    await says(again, /no longer there/);
  });

  test("within an hour it resumes; after that the links stay, and the model goes", async (t) => {
    const clocks = fakeClocks();
    const server = await startServer(t, "table");
    const asset = await dropFlag(t, server);
    await pauseAndSave(server, 5000);

    clocks.shift({ wall: HOUR - 300 });
    const soon = await restart(t, server, "table", clocks);
    assert.equal((await soon.state()).time, 5000);
    await soon.stop("SIGKILL");

    clocks.shift({ wall: 2 * HOUR });
    const late = await restart(t, soon, "table", clocks);
    const { scene, time, paused } = await late.state();
    assert.deepEqual([late.present, scene, paused], [server.present, "table", false]);
    assert.ok(time < 5000);
    assert.equal((await fetch(late.join + asset)).status, 404);
    await says(late, /over an hour ago/);
    await until("its files are gone", () => filesIn(inRoom(late, "dropped")).length === 0);
  });

  test("what was edited in the file meanwhile wins, and the rest resumes", async (t) => {
    const scene = (b, phi, more) =>
      JSON.stringify({
        params: { ...more, a: { value: 1, min: 0, max: 9 }, b: { value: b, min: 0, max: 9 } },
        camera: { theta: 10, phi, distance: 5 },
        nodes: [{ shape: "box", position: ["a", "b", 0] }],
      });
    const path = save("scene.json", scene(1, 20, { gone: { value: 1 } }));
    const server = await startServer(t, path);
    for (const [name, value] of Object.entries({
      a: 5,
      b: 5,
      "camera.theta": 50,
      "camera.phi": 50,
    }))
      await server.command({ type: "set", name, value });
    await pauseAndSave(server, 3);
    await server.stop("SIGKILL");

    fs.writeFileSync(path, scene(2, 30, { added: { value: 7 } }));
    const { params, camera, time } = await (await restart(t, server, path)).state();
    assert.deepEqual(
      [params, camera.theta, camera.phi, time],
      [{ added: 7, a: 5, b: 2 }, 50, 30, 3],
    );
  });

  test("--fresh starts over with new links, and keeps saved cues", async (t) => {
    const server = await startServer(t, "table");
    await server.command({ type: "save", caption: "Mine" });
    await server.command({ type: "set", name: "radius", value: 9 });
    await pauseAndSave(server, 3);

    const again = await restart(t, server, "table", { port: server.port, args: ["--fresh"] });
    assert.equal((await fetch(server.join)).status, 404);
    assert.equal((await again.post({ type: "blur" }, server.key)).status, 401);
    const { params, paused } = await again.state();
    assert.deepEqual([params.radius, paused], [4, false]);
    assert.equal((await (await present(t, again)).next("cues")).cues.at(-1).caption, "Mine");
  });
});

describe("the state folder", { concurrency: 4 }, () => {
  // These files stand for those on users' disks: never change them, and add others beside them.
  test("version 1 resumes", async (t) => {
    const fixture = (name) => joinPath(ROOT, "tests/e2e/state-v1", name);
    const clocks = fakeClocks();
    const { saved } = JSON.parse(fs.readFileSync(fixture("present.json")));
    clocks.shift({ wall: saved - Math.round(Date.now() / 1000) });
    const server = await startServer(t, fixture("scene.json"));
    await server.stop();
    for (const name of ["room.json", "present.json"])
      fs.copyFileSync(fixture(name), inRoom(server, name));

    const again = await restart(t, server, fixture("scene.json"), { ...clocks, port: server.port });
    const { code, key } = JSON.parse(fs.readFileSync(fixture("room.json")));
    assert.ok(again.present.endsWith(`/${code}/#key=${key}`));
    const { time, paused, speed, cue, selected, views, params, camera, nodes } =
      await again.state();
    assert.deepEqual(
      [time, paused, speed, cue, selected, views, params, camera.theta, camera.phi],
      [12.5, true, 2, 1, "moon", ["tree"], { radius: 7 }, 123, 89],
    );
    assertNear(nodes.moon.world.slice(12, 15), [7, 1, 0]);
  });

  for (const [what, damage] of Object.entries({
    empty: () => "",
    "cut short": (text) => text.slice(0, 200),
    "not text": () => "\0\xff\xfe",
    "of another shape": () => '{"version":1,"saved":1,"channels":[]}',
  }))
    test(`a file that is ${what} is set aside, with a message`, async (t) => {
      const server = await startServer(t, "table");
      await server.stop();
      const path = inRoom(server, "present.json");
      const damaged = damage(fs.readFileSync(path, "latin1"));
      fs.writeFileSync(path, damaged, "latin1");

      const again = await restart(t, server, "table");
      await says(again, /was damaged.*kept as .*\n/);
      await pauseAndSave(again, 1);
      assert.equal(again.present, server.present);
      assert.equal(fs.readFileSync(/kept as (.*)/.exec(again.output.stderr)[1], "latin1"), damaged);
    });

  test("one that cannot be read is set aside, with the reason", async (t) => {
    const server = await startServer(t, "table");
    await server.stop();
    fs.rmSync(inRoom(server, "present.json"));
    fs.mkdirSync(inRoom(server, "present.json")); // which stops root too
    const again = await restart(t, server, "table");
    await says(again, /could not be read \(this is a folder.*kept as/);
    await pauseAndSave(again, 1);
  });

  test("one from a newer version is left alone, even by --fresh", async (t) => {
    const server = await startServer(t, "table");
    await server.stop();
    const [path, newer] = [inRoom(server, "present.json"), '{"version":2}'];
    fs.writeFileSync(path, newer);
    for (const args of [[], ["--fresh"]]) {
      const { code, stderr } = await refusalOf(t, server, ...args);
      assert.equal(code, 1);
      assert.match(stderr, /from a newer Scenecast; use another --state/);
      assert.equal(fs.readFileSync(path, "utf8"), newer);
    }
  });

  test("a full disk warns once, the lecture goes on, and saving takes up again", async (t) => {
    const server = await startServer(t, "table");
    const limit = (bytes) =>
      execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    await pauseAndSave(server, 1);
    limit(100);
    await server.command({ type: "clock", time: 2 });
    await says(server, /cannot save the lecture's place.*The lecture goes on/);
    await server.command({ type: "clock", time: 3 });
    assert.equal((await join(t, server)).courses[CHANNEL.time].value, 3);
    await savedWhere(server, "the last file is whole", (saved) => valueOf(saved, 0) === 1);

    limit("unlimited");
    await savedWhere(server, "it catches up", (saved) => valueOf(saved, 0) === 3);
    const { stderr } = await server.stop();
    assert.match(stderr, /^[^\n]*cannot save[^\n]*\n[^\n]*saved again\.\n$/);
    assert.deepEqual(filesIn(inRoom(server)), ["lock", "present.json", "room.json"]);
  });

  test("two servers cannot share a room, even with --fresh", async (t) => {
    const server = await startServer(t, "table");
    await pauseAndSave(server, 4);
    const { code, stderr } = await refusalOf(t, server, "--fresh");
    assert.equal(code, 1);
    assert.match(stderr, /another server is already showing table/);
    const again = await restart(t, server, "table");
    assert.deepEqual([again.present, (await again.state()).time], [server.present, 4]);
  });
});

describe("clocks", { concurrency: 4 }, () => {
  async function startOnFakeClocks(t) {
    const clocks = fakeClocks();
    return { clocks, server: await startServer(t, "table", clocks) };
  }

  test("a change of wall-clock time moves nothing, and a crash after it still resumes", async (t) => {
    const { clocks, server } = await startOnFakeClocks(t);
    const viewer = await join(t, server);
    for (const wall of [-WEEK, WEEK]) {
      clocks.shift({ wall });
      const { time } = await server.state();
      assert.ok(time >= 0 && time <= (await viewer.now()) + 0.001 && time < HOUR);
    }
    assert.equal(viewer.messages.filter(({ type }) => type !== "pong").length, 2);

    await pauseAndSave(server, 8);
    clocks.shift({ wall: 2 * WEEK });
    await savedWhere(
      server,
      "it is dated anew",
      ({ saved }) => saved > Date.now() / 1000 + WEEK + HOUR,
    );
    assert.equal((await (await restart(t, server, "table", clocks)).state()).time, 8);
  });

  test("the scene stands still while the laptop sleeps, and viewers are told to set their clocks", async (t) => {
    const { clocks, server } = await startOnFakeClocks(t);
    const viewer = await join(t, server);
    clocks.shift({ wall: 3 * HOUR, boot: 3 * HOUR });
    await viewer.now();
    await viewer.next("slept");
    assert.ok((await server.state()).time < HOUR);
    await viewer.now();
    assert.equal(viewer.all("slept").length, 1);
  });

  test("after a week, times keep their milliseconds, on the server and on viewers", async (t) => {
    const { clocks, server } = await startOnFakeClocks(t);
    clocks.shift({ wall: WEEK, monotonic: WEEK, boot: WEEK });
    const hall = await startHall(t, server, 3);
    const presenter = await present(t, server);
    assert.ok((await server.state()).time >= WEEK);
    await presenter.command({ type: "key", code: "ArrowUp", down: true });
    await server.stateWhere("it grows", ({ params }) => params.radius > 4);
    await presenter.command({ type: "key", code: "ArrowUp", down: false });

    await server.command({ type: "clock", time: WEEK + 0.001, paused: true });
    const { params, nodes } = await server.state();
    assertNear(nodes.box.world[14], params.radius * Math.sin(Math.PI * 0.001));
    await hall.agreesWith(server);
  });
});
