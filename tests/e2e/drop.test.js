// The presenter brings a model to a running server: on the page, on the window, or by POST.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, truncateSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { launchChromium, openPage, showsText } from "../support/browser.js";
import { WINDOW, screenshot, startDesktop } from "../support/desktop.js";
import { dropOnPage, dropOnWindow } from "../support/dragging.js";
import { startGate } from "../support/gate.js";
import { alike, pictureWhere } from "../support/picture.js";
import { scratchFolder, startServer } from "../support/programs.js";
import { boulder, flag, png, postFile, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const LAPTOP = { viewport: { width: 640, height: 400 } };
const OVERSIZED = 513 * 2 ** 20;
/** More than the sockets between a client and a gate can hold. */
const BULKY = 32 * 2 ** 20;

/** A square that is green only with its companions. */
const SIGN = {
  "sign.obj":
    "mtllib sign.mtl\nusemtl paper\n" +
    "v 0 0 0\nv 0 0 2\nv 0 2 2\nv 0 2 0\nvt 0 0\nf 4/1 3/1 2/1 1/1\n",
  "sign.mtl": "newmtl paper\nKd 1 1 1\nmap_Kd green.png\n",
  "green.png": png(8, () => [0, 1, 0]),
};
const signFiles = () => Object.entries(SIGN).map(([name, content]) => save(name, content));

function fileOfSize(name, size) {
  const path = save(name, "");
  truncateSync(path, size);
  return path;
}

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** A paused lesson. `stored()` lists the files that the server is holding for an import. */
async function startHall(t) {
  const folder = scratchFolder();
  const env = { TMPDIR: folder, XDG_CACHE_HOME: scratchFolder() };
  const server = await startServer(t, "table", { env });
  await server.command({ type: "clock", paused: true });
  return {
    ...server,
    stored: () => readdirSync(folder),
    scene: async () => (await server.state()).scene,
    shows: (name) => server.stateWhere(`${name} is shown`, ({ scene }) => scene === name),
  };
}

async function assertShowsGreenSign(t, server) {
  await server.shows("sign");
  const { data } = await screenshot(t, server.join, { width: 33, height: 33 });
  const [red, green] = data.subarray(4 * (16 * 33 + 16));
  assert.ok(green > red + 60, "its texture came with it");
}

/** Sends the head of an upload, and leaves the body to the caller. */
function beginPost(t, server, name, size) {
  const headers = { Authorization: `Bearer ${server.key}`, "Content-Length": size };
  const post = request(`${server.join}api/model?name=${name}`, { method: "POST", headers });
  post.on("error", () => {}).flushHeaders();
  t.after(() => post.destroy());
  return post;
}
const answerTo = async (post) => json((await once(post, "response"))[0]);

test("a posted model is shown with its companions, and leaves no files", async (t) => {
  const server = await startHall(t);
  const alone = await postFile(server, "model?name=alone.obj", SIGN["sign.obj"]);
  assert.match(alone.warnings.join(), /sign\.mtl/);

  for (const name of ["sign.mtl", "green.png"])
    assert.equal((await postFile(server, `companion?name=${name}`, SIGN[name])).status, 200);
  const answer = await postFile(server, "model?name=sign.obj", SIGN["sign.obj"]);
  assert.deepEqual(answer, { status: 200, ok: true, warnings: [] });
  await assertShowsGreenSign(t, server);
  assert.deepEqual(server.stored(), []);
});

test("a name may hold anything but a folder, and up=z stands a model up", async (t) => {
  const server = await startHall(t);
  const name = "Bär & co + 100%; up=y";
  const spike = "v 0 0 0\nv 1 0 0\nv 0 0 8\nf 1 2 3\n";
  await postFile(server, `model?up=z&name=${encodeURIComponent(name)}.OBJ`, spike);
  const { scene, camera } = await server.state();
  assert.equal(scene, name);
  assert.ok(camera.target[1] > 2, "its length is now along y");
});

test("a bad post is refused with its cause, and the scene stays up", async (t) => {
  const server = await startHall(t);
  for (const key of ["", "wrong"]) {
    for (const route of ["model", "companion"])
      assert.equal((await postFile(server, `${route}?name=a.glb`, flag(), key)).status, 401);
  }
  for (const [route, body, cause] of [
    ["model", flag(), /name=FILE/],
    ["model?up=x&name=a.glb", flag(), /name=FILE/],
    ["model?name=", flag(), /a file's name/],
    ["model?name=..%2Fa.glb", flag(), /no folder/],
    ["companion?name=..", "x", /no folder/],
    ["model?name=a%07b.glb", flag(), /a file's name/],
    [`model?name=${"a".repeat(300)}.glb`, flag(), /a file's name/],
    ["model?name=notes.txt", "x", /^notes\.txt: .*\.glb/],
    ["model?name=a.glb", "", /^a\.glb: .*empty/],
    ["model?name=a.glb", flag().subarray(0, 200), /^a\.glb: .*(cut|truncated)/],
    ["model?name=a.stl", flag(), /^a\.stl: .*(glb|GLB|glTF)/],
  ]) {
    const { status, error } = await postFile(server, route, body);
    assert.equal(status, 400, route);
    assert.match(error, cause);
  }
  const { error } = await answerTo(beginPost(t, server, "a.glb", OVERSIZED));
  assert.match(error, /^a\.glb: .*limit is 512 MB/);
  assert.equal(await server.scene(), "table");
  assert.deepEqual(server.stored(), []);
});

test("a second post is turned away, and does the first no harm", async (t) => {
  const server = await startHall(t);
  const model = flag();
  const first = beginPost(t, server, "first.glb", model.length);
  first.write(model.subarray(0, 100));
  await until("the first is arriving", () => server.stored().length);
  assert.match((await postFile(server, "model?name=second.glb", model)).error, /another model/);
  first.end(model.subarray(100));
  assert.equal((await answerTo(first)).ok, true);
  assert.equal(await server.scene(), "first");
});

test("a post that breaks off is deleted, and makes way for the next", async (t) => {
  const server = await startHall(t);
  const post = beginPost(t, server, "half.glb", 1000);
  post.write("glTF");
  await until("it is arriving", () => server.stored().length);
  post.destroy();
  await until("it is deleted", () => server.stored().length === 0);
  assert.equal((await postFile(server, "model?name=flag.glb", flag())).status, 200);
});

test("Ctrl-C during an import ends the importer too, and leaves no files", async (t) => {
  const server = await startHall(t);
  const model = boulder();
  beginPost(t, server, "boulder.glb", model.length).end(model);
  const tasks = `/proc/${server.child.pid}/task`;
  const children = () =>
    readdirSync(tasks).map((task) => readFileSync(`${tasks}/${task}/children`, "utf8"));
  const importer = await until("the importer runs", () => parseInt(children().join("")));
  // Stopped before it has become the importer, a child would hold up its parent too.
  await until("it has begun", () => /scenecast-import/.test(readFileSync(`/proc/${importer}/cmdline`)));
  process.kill(importer, "SIGSTOP"); // so that it cannot finish first
  assert.equal((await server.stop("SIGINT")).code, 0);
  assert.throws(() => process.kill(importer, 0), { code: "ESRCH" });
  assert.deepEqual(server.stored(), []);
});

/** The presenter's page, behind a gate. */
async function presentOnPage(t) {
  const server = await startHall(t);
  const gate = await startGate(t, server);
  const page = await openPage(t, browser, gate.present, LAPTOP);
  const button = (name) => page.getByRole("button", { name });
  await button("Show a model…").waitFor();
  const closed = () => page.locator("dialog[open]").waitFor({ state: "hidden" });
  return { server, gate, page, button, closed };
}

test("the page asks before it sends what is dropped", async (t) => {
  const { server, page, button, closed } = await presentOnPage(t);
  const posts = [];
  page.on("request", (sent) => sent.method() === "POST" && posts.push(sent.url()));
  await dropOnPage(page, save("flag.glb", flag()));
  await showsText(page, "dialog[open]", /Show flag\.glb\?Everyone with the link will see it/);
  await button("Cancel").click();
  await closed();

  await dropOnPage(page, ...signFiles());
  await showsText(page, "dialog h2", "Show sign.obj?");
  assert.deepEqual(posts, []);
  await page.keyboard.press("Enter");
  await closed();
  await assertShowsGreenSign(t, server);
  await until("the page shows it", async () => (await page.title()).startsWith("sign"));
});

test("a chosen model shows its progress, and can be cancelled on its way", async (t) => {
  const { server, gate, page, button, closed } = await presentOnPage(t);
  async function choose(...files) {
    const opened = page.waitForEvent("filechooser");
    await button("Show a model…").click();
    await (await opened).setFiles(files);
    await button("Show it").click();
  }
  gate.holds = (url) => url.includes("api/");
  await choose(fileOfSize("large.glb", BULKY));
  await showsText(page, "dialog h2", "Sending large.glb…");
  await page.waitForFunction(() => document.querySelector("progress").position > 0);
  const stopped = page.waitForEvent("requestfailed");
  await button("Cancel").click();
  await stopped;
  await closed();
  assert.equal(await server.scene(), "table");

  gate.holds = () => false;
  await choose(...signFiles());
  await closed();
  await assertShowsGreenSign(t, server);

  gate.holds = (url) => url.includes("api/");
  await choose(save("flag.glb", flag()));
  await showsText(page, "dialog h2", "Preparing flag.glb…");
  assert.equal(await button("Cancel").count(), 0, "it is too late to cancel");
});

test("the page names what is wrong with a file, and the scene stays up", async (t) => {
  const { server, page, button } = await presentOnPage(t);
  for (const [files, cause] of [
    [[save("notes.txt", "x")], /Choose one model \(\.glb/],
    [[save("a.glb", flag()), save("b.glb", flag())], /Choose one model/],
    [[fileOfSize("huge.stl", OVERSIZED)], /huge\.stl is larger than the limit/],
  ]) {
    await dropOnPage(page, ...files);
    await showsText(page, "dialog[open]", cause);
    await button("Close").click();
  }
  await dropOnPage(page, save("empty.glb", ""));
  await button("Show it").click();
  await showsText(page, "dialog[open]", /not shown.*empty\.glb: .*empty/);
  assert.equal(await server.scene(), "table");
  assert.equal(await page.getAttribute("html", "data-state"), "live");
});

test("a viewer's page and a display refuse a drop, which would leave the scene", async (t) => {
  const server = await startHall(t);
  for (const link of [server.join, server.present.replace("#", "?display#")]) {
    const page = await openPage(t, browser, link, LAPTOP);
    const drags = await page.evaluateHandle(() => {
      const seen = [];
      for (const type of ["dragover", "drop"])
        addEventListener(type, (event) => seen.push(`${type} ${event.defaultPrevented}`));
      return seen;
    });
    await dropOnPage(page, save("flag.glb", flag()));
    const seen = () => drags.evaluate((list) => [...new Set(list)]);
    await until("the drag is seen", async () => (await seen()).length);
    assert.deepEqual(await seen(), ["dragover true"]);
    assert.equal(await page.locator("dialog[open]").count(), 0);
  }
});

/** A window on the paused lesson, through a gate. `link` is "join" or "present". */
async function openWindow(t, link) {
  const [server, desktop] = await Promise.all([startHall(t), startDesktop(t)]);
  const gate = await startGate(t, server);
  const window = await desktop.openWindow(gate[link]);
  // The words stand in the middle, and a passing hint below it.
  const band = ({ width, data }) => ({
    width,
    height: 120,
    data: data.subarray(4 * width * 90, 4 * width * 210),
  });
  const middle = async () => band(await window.capture());
  const bare = band(await screenshot(t, server.join, WINDOW));
  await pictureWhere("the scene is drawn", middle, (picture) => alike(picture, bare));
  const changesFrom = (earlier) =>
    pictureWhere("the words change", middle, (picture) => !alike(picture, earlier));
  const press = (key) => desktop.xdotool("key", key);
  return {
    server,
    gate,
    press,
    changesFrom,
    /** Returns the picture with the window's answer. */
    async drop(...files) {
      await dropOnWindow(t, desktop, window, ...files);
      return changesFrom(bare);
    },
    /** Presses Esc until the words go, since it does nothing while a file is being sent. */
    dismiss: () =>
      until("the words go", async () => (await press("Escape"), alike(await middle(), bare))),
  };
}

test("the window asks before it sends what is dropped", async (t) => {
  const { server, gate, drop, press, dismiss, changesFrom } = await openWindow(t, "present");
  gate.holds = (url) => url.includes("api/");
  await drop(save("flag.glb", flag()));
  await dismiss();
  const question = await drop(...signFiles());
  assert.deepEqual(gate.held, []);
  await press("Return");
  await changesFrom(question);
  gate.release();
  await assertShowsGreenSign(t, server);
});

test("the window survives bad files, and then sends a good one", async (t) => {
  const { server, gate, drop, press, dismiss } = await openWindow(t, "present");
  const answers = [];
  gate.spoil = (_url, bytes) => (answers.push(String(bytes)), bytes);
  await drop(fileOfSize("huge.stl", OVERSIZED));
  await dismiss();
  for (const [file, cause] of [
    [save("empty.glb", ""), /empty\.glb: .*empty/],
    [fileOfSize("zeroes.glb", BULKY), /zeroes\.glb: /],
  ]) {
    await drop(file);
    await press("Return");
    assert.match(await until("the server answers", () => answers.pop()), cause);
    await dismiss();
  }
  assert.equal(await server.scene(), "table");
  await drop(save("Bär & co + 100%.glb", flag()));
  await press("Return");
  await server.shows("Bär & co + 100%");
});

test("a viewer's window sends nothing", async (t) => {
  const { gate, drop, press, dismiss } = await openWindow(t, "join");
  gate.holds = (url) => url.includes("api/");
  await drop(save("flag.glb", flag()));
  await press("Return");
  await dismiss();
  assert.deepEqual(gate.held, []);
});
