// Exported folders, under a sub-path of a file server that knows nothing of us.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as web from "../support/browser.js";
import { screenshot } from "../support/desktop.js";
import { assertNothingPrivate, plainText, saveLecture, startReplay } from "../support/lecture.js";
import { alike, pictureWhere } from "../support/picture.js";
import { ROOT, run, scratchFolder, startServer } from "../support/programs.js";
import { flag, save } from "../support/specimens.js";

const RECORDING = join(ROOT, "tests/e2e/recordings/version-1.rec");
const SUB_PATH = "/~teacher/week%201/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const LAPTOP = { viewport: { width: 640, height: 400 } };

let browser;
before(async () => (browser = await web.launchChromium()));
after(() => browser.close());

async function exported(t, source, folder = join(scratchFolder(), "new", "site")) {
  const { code, stderr } = await run(t, "scenecast", ["export", source, folder]);
  assert.equal(code, 0, stderr);
  return folder;
}

/** Returns the folder's address. The test fails if the page asks for anything else. */
async function host(t, folder, missed = []) {
  const server = createServer(({ url }, response) => {
    const path = url.split("?")[0];
    const file = join(folder, path.slice(SUB_PATH.length) || "index.html");
    const found = path.startsWith(SUB_PATH) && existsSync(file);
    if (!found) missed.push(url);
    response.writeHead(found ? 200 : 404, {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    response.end(found ? readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), server.closeAllConnections()));
  return `http://hall.test:${server.address().port}${SUB_PATH}`;
}

/** Opens a folder, and fails the test at its end if the page threw or missed a file. */
async function visit(t, folder, { query = "", device = LAPTOP } = {}) {
  const troubles = [];
  const page = await web.newPage(t, browser, device);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("websocket", (socket) => troubles.push(socket.url()));
  await page.goto((await host(t, folder, troubles)) + query);
  await web.reachState(page, "live");
  return Object.assign(page, { troubles });
}

const everyFile = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? everyFile(join(folder, entry.name)) : join(folder, entry.name),
  );
const textIn = (folder) =>
  everyFile(folder)
    .map((file) => plainText(readFileSync(file)))
    .join("\n");
const captureScene = (page) => web.capturePage(page.locator("main > canvas"));

async function showsAsServed(t, page, server) {
  const size = await page.locator("main > canvas").boundingBox();
  const expected = await screenshot(t, server.join, size);
  await pictureWhere(
    "it is the server's picture",
    () => captureScene(page),
    (shown) => alike(shown, expected),
  );
}

async function lookAround(page) {
  const before = await captureScene(page);
  await page.mouse.move(100, 200);
  await page.mouse.down();
  await page.mouse.move(140, 220, { steps: 4 });
  await page.mouse.up();
  await pictureWhere(
    "the view has turned",
    () => captureScene(page),
    (shown) => !alike(shown, before),
  );
}

test("a student steps through a scene's cues, moves its sliders and looks around", async (t) => {
  const folder = await exported(t, saveLecture());
  assertNothingPrivate(textIn(folder));
  const page = await visit(t, folder);
  await web.showsText(page, "aside .place", /press Next to begin/);
  await lookAround(page);
  await web.buttonOn(page, "Next").click();
  await web.showsText(page, "#caption", "Raised");
  await page.keyboard.press("PageDown");
  await web.showsText(page, "aside .place", "Step 2 of 2");
  await web.showsText(page, "#lettering", /world.*0\.50/);
  await page.getByLabel("Lift").fill("1.25");
  await web.showsText(page, "#lettering", /world.*1\.25/);
  await web.buttonOn(page, "Back").click();
  await web.showsText(page, "#lettering", "");
  assert.deepEqual(page.troubles, []);
});

test("a model looks as it does from a server", async (t) => {
  const model = save("flag.glb", flag());
  const page = await visit(t, await exported(t, model), { query: "?overlay=0" });
  await showsAsServed(t, page, await startServer(t, model));
  await lookAround(page);
  assert.deepEqual(page.troubles, []);
});

test("a recording plays to its end, where it looks as its replay does", async (t) => {
  const folder = await exported(t, RECORDING);
  const replay = await startReplay(t, RECORDING);
  await replay.at(1e6);
  await showsAsServed(t, await visit(t, folder, { query: "?overlay=0" }), replay);
  assertNothingPrivate(textIn(folder));
});

test("a student scrubs a recording, looks around, and goes back to it", async (t) => {
  const page = await visit(t, await exported(t, RECORDING));
  await web.buttonOn(page, "+ 10 s").click();
  await web.buttonOn(page, "Play").waitFor();
  await web.showsText(page, "#lettering", /world.*0\.50/);
  await page.getByLabel("Recording").fill("1.5");
  await web.showsText(page, "#caption", "Raised");
  await lookAround(page);
  await web.buttonOn(page, "Back to the recording").click();
  await web.buttonOn(page, "Play").click();
  await web.showsText(page, "#caption", "Its matrix");
  assert.deepEqual(page.troubles, []);
});

test("exporting again replaces the earlier one, and other folders are left alone", async (t) => {
  const folder = await exported(t, saveLecture());
  save("CNAME", "", folder);
  await exported(t, "table", folder);
  assert.deepEqual(readdirSync(join(folder, "assets")).map(extname), [".scene"]);
  assert.ok(existsSync(join(folder, "CNAME")));

  const home = scratchFolder();
  save("index.html", "Mine", home);
  const { code, stderr } = await run(t, "scenecast", ["export", "table", home]);
  assert.equal(code, 1);
  assert.match(stderr, /has other files in it/);
  assert.deepEqual(readdirSync(home), ["index.html"]);
  // With no scene to export, this writes nothing even if the check is lost.
  assert.match((await run(t, "scenecast", ["export", "absent.json", ""])).stderr, /DIR is empty/);
});

test("a folder that is opened from disk, or only half uploaded, says so", async (t) => {
  const folder = await exported(t, "table");
  const page = await web.newPage(t, browser, web.SMALL);
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  await web.showsText(page, "#centre", /needs a web server/);
  rmSync(join(folder, "show.bin"));
  await page.goto(await host(t, folder));
  await web.showsText(page, "#fault", /show.bin is missing/);
});
