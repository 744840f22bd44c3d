// Viewer cores, pages and windows on a bad network, and across a server's absence or upgrade.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { after, before, describe, test } from "node:test";
import { startHall } from "../bench/support/hall.js";
import { SMALL, launchChromium, newPage, openPage, reachState } from "../support/browser.js";
import { screenshot, startDesktop } from "../support/desktop.js";
import { startFaults } from "../support/faults.js";
import { startGate } from "../support/gate.js";
import { program, scratchFolder, startServer } from "../support/programs.js";
import { CHANNEL, join, present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const POOR = { delayMs: 40, jitterMs: 60, bitsPerSecond: 500e3 };
/** Still, and so cheap to leave on a screen. */
const SCENE = save("still.json", '{"title":"Still","nodes":[{"shape":"box"}]}');

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const setRadius = (server, value) => server.command({ type: "set", name: "radius", value });
const socketsThrough = ({ requests }) => requests.filter((line) => line.includes("/ws ")).length;

describe("a bad network", { concurrency: true }, () => {
  test("a page and a screenshot ask again for a download that hangs", async (t) => {
    const server = await startServer(t, SCENE);
    const [first, second] = [await startFaults(t, server), await startFaults(t, server)];
    for (const faults of [first, second]) faults.severAt(/^GET \S*assets/);
    const page = await newPage(t, browser, SMALL);
    page.setDefaultTimeout(60000);
    await page.goto(first.join, { waitUntil: "commit" });
    await Promise.all([reachState(page, "live"), screenshot(t, second.join, SMALL.viewport)]);
  });

  test("viewers on a slow, jittery line catch up after a stall, resets and a half-open socket", async (t) => {
    const server = await startServer(t, "table");
    const faults = await startFaults(t, server, POOR);
    const [hall, bystander] = [await startHall(t, faults, 5), await join(t, server)];
    await server.command({ type: "clock", paused: true });
    await hall.agreesWith(server);
    for (const [i, fault] of ["stall", "reset", "refuse", "sever"].entries()) {
      faults[fault]();
      await setRadius(server, 5 + i);
      await bystander.courseWhere(
        CHANNEL.firstParam,
        "others follow",
        ({ value }) => value === 5 + i,
      );
      if (fault === "refuse")
        await until("they notice", async () => (await hall.report()).live === 0);
      faults.recover();
      await hall.agreesWith(server);
    }
  });

  test("a page and a window load on that line, notice a silent socket and come back", async (t) => {
    const [server, desktop] = await Promise.all([startServer(t, SCENE), startDesktop(t)]);
    const faults = await startFaults(t, server, POOR);
    const page = await openPage(t, browser, faults.join, SMALL);
    const window = await desktop.openWindow(faults.join);
    faults.sever();
    await server.command({ type: "lesson", name: "keys" });
    await server.command({ type: "clock", paused: true });
    // The browser's idle connections are dead too, and it tries each in turn.
    const titles = async () => [await page.title(), await window.title()];
    await until("both follow", async () => !(await titles()).join().includes("Still"), 55000);
    assert.ok(socketsThrough(faults) >= 4);
  });

  test("a presenter whose line goes dead lets go of a held key", async (t) => {
    const server = await startServer(t, "table");
    const faults = await startFaults(t, server);
    const [viewer, presenter] = [await join(t, server), await present(t, { ...server, ...faults })];
    presenter.send({ type: "key", code: "ArrowUp", down: true });
    await viewer.courseWhere(CHANNEL.firstParam, "it is held", ({ holds }) => holds === 1);
    faults.sever();
    await viewer.courseWhere(CHANNEL.firstParam, "it is let go", ({ holds }) => holds === 0);
  });

  test("a stalled viewer is sent the present, and not what it missed", async (t) => {
    // Large states, so that a few fill the buffers between the server and the proxy.
    const names = Array.from({ length: 200 }, (_, i) => `${"n".repeat(50)}${i}`);
    const nodes = [{ name: "r".repeat(50) }, ...names.map((name) => ({ name }))];
    const server = await startServer(t, save("wide.json", JSON.stringify({ nodes })));
    const presenter = await present(t, server);
    for (const node of names) presenter.send({ type: "parent", node, to: nodes[0].name });
    await presenter.now();

    const faults = await startFaults(t, server);
    const [slow, quick] = await Promise.all(
      [faults, server].map((way) => join(t, way, { display: true })),
    );
    faults.stall();
    for (const node of names) {
      presenter.send({ type: "select", node });
      await quick.latestWhere(
        "state",
        "the quick one follows",
        ({ selected }) => selected === node,
      );
    }
    faults.recover();
    await slow.latestWhere("state", "it catches up", ({ selected }) => selected === names.at(-1));
    assert.ok(slow.all("state").length < names.length / 2, `${slow.all("state").length} states`);
  });
});

describe("a page left open", () => {
  test("waits for an absent server with plain requests, since browsers hold back failing sockets", async (t) => {
    const server = await startServer(t, SCENE);
    const page = await openPage(t, browser, server.join, SMALL);
    const tries = { sockets: 0, requests: 0 };
    page.on("websocket", () => tries.sockets++).on("requestfailed", () => tries.requests++);
    await server.stop("SIGKILL");
    await until("it has tried a few times", () => tries.requests >= 4);
    assert.ok(tries.sockets <= 2);
    await startServer(t, SCENE, server);
    await reachState(page, "live");
  });

  test("reloads once after an upgrade, still presenting, even if a cache keeps the old page", async (t) => {
    let server = await startServer(t, SCENE);
    const { build } = (await join(t, server)).welcome;
    const [older, newer] = ["1", "2"].map((digit) => digit.repeat(build.length));
    async function upgradeTo(version) {
      const path = joinPath(scratchFolder(), "scenecast");
      const bytes = readFileSync(program("scenecast"), "latin1").replaceAll(build, version);
      writeFileSync(path, bytes, { encoding: "latin1", mode: 0o700 });
      await server.stop("SIGKILL");
      server = await startServer(t, SCENE, { ...server, runner: [path] });
    }
    await upgradeTo(older);
    const gate = await startGate(t, server);
    const asOlder = (url, bytes) =>
      url.endsWith("/") ? Buffer.from(String(bytes).replace(build, older)) : bytes;
    gate.spoil = asOlder;
    const page = await newPage(t, browser, SMALL);
    await page.route("**/*", (route) => route.continue()); // no cache, as the ETags are all alike
    let loads = 0;
    page.on("domcontentloaded", () => loads++);
    async function settlesOn(count) {
      await until(`it has loaded ${count} times`, () => loads >= count);
      await server.stateWhere("it has joined", ({ viewers }) => viewers > 0);
      await reachState(page, "live");
      const { paused } = await server.state();
      await page.keyboard.press("Space");
      await server.stateWhere("it presents", (state) => state.paused !== paused);
      assert.equal(loads, count);
    }
    await page.goto(gate.present);
    await settlesOn(1);

    gate.spoil = (_url, bytes) => bytes;
    await upgradeTo(build);
    await settlesOn(2);
    assert.equal(await page.getAttribute("html", "data-build"), build);

    await upgradeTo(newer);
    await settlesOn(3);
  });
});

test("a window that outlived a crash reconnects, and no second one opens", async (t) => {
  const desktop = await startDesktop(t);
  const options = { args: ["--window"], env: desktop.env, stateFolder: scratchFolder() };
  const server = await startServer(t, SCENE, options);
  await desktop.findWindow();
  // It would hold the server's pipes open, and stopping waits for those. It ends with its display.
  server.child.stdout.destroy();
  server.child.stderr.destroy();
  await server.stop("SIGKILL");

  const again = await startServer(t, SCENE, options);
  await until("it is told", () => again.output.stderr.includes("The window from before"));
  await again.stateWhere("it is back", ({ viewers }) => viewers === 1);
});
