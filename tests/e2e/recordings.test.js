// Recording and replaying with the real programs. tests/unit/replay_test.c samples a whole lecture.

import assert from "node:assert/strict";
import { readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as web from "../support/browser.js";
import { screenshot } from "../support/desktop.js";
import { assertNothingPrivate, readChunks, recordedText, saveLecture } from "../support/lecture.js";
import { startRecording, startReplay } from "../support/lecture.js";
import { alike, coverage } from "../support/picture.js";
import { ROOT, launch, program, run, scratchFolder, startServer } from "../support/programs.js";
import { assertNear, join as joinRoom } from "../support/socket.js";
import { flag, postFile, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

/** Made by the first release. Never make it again: every release must open this very file. */
const VERSION_1 = join(ROOT, "tests/e2e/recordings/version-1.rec");
const END = 1e6;
const SIZE = { width: 320, height: 200 };
const SERVING = ["--bind", "127.0.0.1", "--port", "0"];

const setRadius = (server, value) => server.command({ type: "set", name: "radius", value });
const lengthMs = (file) => readChunks(file).at(-1).endMs;

/** What a replay must reproduce. What is zero but for rounding counts as zero. */
const pictured = (state) =>
  JSON.parse(JSON.stringify({ ...state, replay: null, viewers: null }), (_, value) =>
    typeof value === "number" && Math.abs(value) < 1e-12 ? 0 : value,
  );

test("a replay needs nothing but its file, and shows what the hall saw", async (t) => {
  const server = await startRecording(t, saveLecture());
  const watcher = await joinRoom(t, server);
  const moments = [];
  async function letPass(seconds) {
    const end = (await watcher.now()) + seconds;
    await until("the server's clock has moved on", async () => (await watcher.now()) > end);
  }
  async function note() {
    await letPass(0.4); // matrices mark what has just changed
    const picture = await screenshot(t, server.join, { ...SIZE, overlay: true });
    moments.push({ picture, state: await server.state(), time: await watcher.now() });
    await letPass(0.002);
  }
  await server.command({ type: "clock", time: 3, paused: true });
  await server.command({ type: "cue", to: 1 });
  await server.stateWhere("the cue has eased in", ({ params }) => params.lift === 0.5);
  await server.command({ type: "drag", dx: 0.07, dy: 0.03 });
  await note();
  assert.equal((await postFile(server, "model?name=dropped.glb", flag())).status, 200);
  await server.command({ type: "clock", time: 1, paused: true });
  await note();
  await server.stop();

  const replay = await startReplay(t, server.file);
  for (const { time, state, picture } of moments.reverse()) {
    assert.deepEqual(pictured(await replay.at(time)), pictured(state));
    assert.ok(alike(await screenshot(t, replay.join, { ...SIZE, overlay: true }), picture));
  }
});

test("a recording has no key, code, notes, names or paths, and is private", async (t) => {
  const server = await startRecording(t, saveLecture());
  const student = await joinRoom(t, server, { name: "private-name" });
  await student.command({ type: "hand", up: true });
  await server.command({ type: "cue", to: 0 });
  await server.command({ type: "grant", id: student.welcome.id });
  await student.command({ type: "drag", dx: 0.1 });
  await server.command({ type: "show", view: "join" });
  await server.stop();
  const text = recordedText(server.file);
  assert.match(text, /"caption":"Raised"/);
  assertNothingPrivate(text, server.key, server.join.split("/")[3], "127.0.0.1", '"qr"');
  assert.equal(statSync(server.file).mode & 0o777, 0o600);
});

test("after a crash the file opens, and is continued past its torn end", async (t) => {
  const first = await startRecording(t, "table");
  await setRadius(first, 7);
  await until("it is written, and more", () => {
    const kinds = readChunks(first.file).map(({ kind }) => kind);
    return /BLCK.*BLCK.*TIME/.test(kinds.join());
  });
  await first.stop("SIGKILL");
  const crashed = await startReplay(t, first.file);
  const { params, replay: tape } = await crashed.at(END);
  assert.deepEqual([params.radius, tape.duration], [7, lengthMs(first.file) / 1000]);

  truncateSync(first.file, statSync(first.file).size - 5);
  const torn = readFileSync(first.file);
  const earlier = lengthMs(first.file) / 1000;
  const second = await startRecording(t, "table", first.file);
  await setRadius(second, 2);
  await second.stop();
  const grown = readFileSync(first.file);
  assert.deepEqual(grown.subarray(0, torn.length), torn);
  assert.equal(grown.toString("latin1").split("SCNE").length - 1, 1, "the scene is stored once");

  const replay = await startReplay(t, first.file);
  assert.match(replay.output.stderr, /\d+ bytes are torn or damaged, and are skipped/);
  assert.equal((await replay.at(earlier)).params.radius, 7);
  assert.equal((await replay.at(END)).params.radius, 2);
});

test("a file that cannot be continued is left as it is, and the reason is given", async (t) => {
  const newer = readFileSync(VERSION_1);
  newer.writeUInt32LE(2, 12);
  const asText = Buffer.from(readFileSync(VERSION_1, "latin1").replaceAll("\r\n", "\n"), "latin1");
  const cases = [
    [
      "My thesis",
      /is not a recording; choose another name/,
      /not a recording; make one with --record/,
    ],
    [newer, /needs a newer Scenecast/, /needs a newer Scenecast/],
    [asText, /changed as if it were text/, /changed as if it were text/],
  ];
  for (const [content, onRecord, onReplay] of cases) {
    const file = save("file", content);
    for (const [args, reason] of [
      [["--record", file, ...SERVING], onRecord],
      [["replay", file, ...SERVING], onReplay],
      [["export", file, scratchFolder()], content === "My thesis" ? /./ : onReplay],
    ]) {
      const { code, stderr } = await run(t, "scenecast", args);
      assert.equal(code, 1);
      assert.match(stderr, reason);
    }
    assert.deepEqual(readFileSync(file), Buffer.from(content));
  }

  const { file } = await startRecording(t, "table");
  await assert.rejects(startRecording(t, "keys", file), /another server is recording to it/);
  await assert.rejects(
    startRecording(t, "keys", join(file, "x")),
    /cannot record to .*Not a directory/,
  );
  await assert.rejects(
    startServer(t, file),
    /this is a recording; serve it with `scenecast replay`/,
  );
  await assert.rejects(
    startReplay(t, save("head", readFileSync(VERSION_1).subarray(0, 16))),
    /is empty/,
  );
});

test("damage costs its own second, and a lost model is reported", async (t) => {
  const chunks = readChunks(VERSION_1);
  function spoiled(chunk) {
    const bytes = readFileSync(VERSION_1);
    bytes[chunk.at + 30] ^= 1;
    return save("spoiled.rec", bytes);
  }
  const replay = await startReplay(t, spoiled(chunks.filter(({ kind }) => kind === "BLCK")[1]));
  assert.equal((await replay.at(END)).cue, 1);
  const model = chunks.find(({ kind }) => kind === "GEOM");
  await assert.rejects(startReplay(t, spoiled(model)), /damaged: none of its scenes can be read/);
});

test("a full disk stops the recording, and not the lecture", async (t) => {
  const file = join(scratchFolder(), "lecture.rec");
  // A limit on the size of files fails a write half way, as a full disk does.
  const script = 'trap "" XFSZ; ulimit -f 8; exec "$@"';
  const args = [program("scenecast"), "table", "--json", "--record", file, ...SERVING];
  const server = launch(t, "sh", ["-c", script, "sh", ...args]);
  await until("the server listens", () => server.output.stdout.includes("\n"));
  const links = JSON.parse(server.output.stdout);
  const presenter = await joinRoom(t, links, { key: links.key });
  await until("the disk is full", async () => {
    for (let i = 0; i < 10; i++) await presenter.command({ type: "drag", dx: Math.random() });
    return server.output.stderr;
  });
  await setRadius(presenter, 3);
  const { code, stderr } = await server.stop();
  assert.equal(code, 0);
  assert.match(stderr, /^scenecast: cannot write .*; the recording stops here.*\n$/);
  assert.equal((await (await startReplay(t, file)).at(END)).scene, "table");
});

test("the first version's recording opens, and gives its known values", async (t) => {
  const replay = await startReplay(t, VERSION_1);
  const start = await replay.at(0);
  assert.deepEqual(
    [start.scene, start.cue, start.params, start.camera.theta],
    ["flag", null, { lift: 0 }, 90],
  );
  const end = await replay.at(END);
  assert.deepEqual([end.cue, end.selected, end.views, end.time], [1, "flag", ["matrices"], 3]);
  assertNear([end.camera.theta, end.camera.phi], [108, 9]);
  assertNear(end.nodes.flag.world.slice(12), [0, 0.5, 0, 1]);

  await replay.at(0);
  const picture = await screenshot(t, replay.join, SIZE);
  const [top, bottom] = [95, 130].map((y) => picture.data.subarray(4 * (y * SIZE.width + 160)));
  assert.ok(top[0] > top[2] + 60 && bottom[2] > bottom[0] + 60, "the flag is red over blue");
});

test("only a replay's playhead can be moved, and only by the presenter", async (t) => {
  const file = save("copy.rec", readFileSync(VERSION_1));
  const replay = await startReplay(t, file);
  assert.equal((await replay.post({ type: "clock", time: 1 }, null)).status, 401);
  const refused = await replay.post({ type: "set", name: "lift", value: 1 });
  assert.match((await refused.json()).error, /this is a replay/);
  assert.equal((await postFile(replay, "model?name=a.glb", flag())).status, 400);
  await replay.command({ type: "clock", paused: false, speed: 16 });
  const { replay: tape } = await replay.stateWhere("it ends", (state) => state.replay.paused);
  assert.equal(tape.position, tape.duration);
  assert.deepEqual(readFileSync(file), readFileSync(VERSION_1));
  writeFileSync(file, "");
  assert.equal((await replay.at(0)).scene, "flag");
});

test("the console pauses, scrubs and changes speed, and the hall follows", async (t) => {
  const browser = await web.launchChromium();
  t.after(() => browser.close());
  const replay = await startReplay(t, VERSION_1);
  const page = await web.openPage(t, browser, replay.present, {
    viewport: { width: 640, height: 400 },
  });
  const student = await web.openPage(t, browser, replay.join, web.SMALL);
  assert.ok(coverage(await web.capturePage(student)) > 0.02);

  await page.getByLabel("Recording").fill("1.5");
  await replay.stateWhere("it is scrubbed", (state) => state.replay.position === 1.5);
  await web.showsText(student, "#caption", "Raised");
  await web.buttonOn(page, "Faster").click();
  await replay.stateWhere("it is faster", (state) => state.replay.speed === 2);
  await web.buttonOn(page, "Play").click();
  await web.showsText(student, "#caption", "Its matrix");
  await replay.stateWhere("it has ended", (state) => state.replay.paused);
  await web.buttonOn(page, "− 10 s").click();
  await web.showsText(student, "#caption", "");

  await page.getByLabel("Recording").blur();
  for (const key of ["PageDown", "r", "Space"]) await page.keyboard.press(key);
  await replay.stateWhere(
    "the keys have played it backward",
    ({ replay: tape }) => tape.speed === -2 && tape.position === 0 && tape.paused,
  );
});
