// What viewers and the local projector see as NATS, relays and the server come and go.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { describe, it } from "node:test";
import { isDeepStrictEqual } from "node:util";
import {
  launchChromium,
  newPage,
  openPage,
  reachState,
  showsText,
  SMALL,
} from "../support/browser.js";
import { startCluster, startNats } from "../support/nats.js";
import { startServer } from "../support/programs.js";
import {
  answersWith,
  freePort,
  reachedAt,
  startBalancer,
  startBehind,
  startRelay,
  startRelayed,
} from "../support/relays.js";
import { CHANNEL, join, present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const RADIUS = CHANNEL.firstParam;
const setRadius = (value) => ({ type: "set", name: "radius", value });
const reaches = (client, radius) =>
  client.courseWhere(RADIUS, `the radius is ${radius}`, ({ value }) => value === radius);

function saveScene(captions) {
  const params = { radius: { value: 4, min: 0, max: 100 } };
  const cues = captions.map((caption) => ({ caption }));
  return save("box.json", JSON.stringify({ params, nodes: [{ shape: "box" }], cues }));
}

/** A viewer that joins again when its socket has closed. */
function keepWatching(t, server) {
  const viewer = { joins: 0 };
  viewer.reaches = (radius) =>
    until(`a viewer has the radius ${radius}`, async () => {
      if (viewer.client?.ws.readyState !== 1) {
        viewer.client = await join(t, server).catch(() => null);
        viewer.joins += viewer.client ? 1 : 0;
      }
      return viewer.client?.courses[RADIUS].value === radius;
    });
  return viewer;
}

/** The node that a process has a connection to. */
function nodeOf({ child }, nodes) {
  const folder = `/proc/${child.pid}`;
  const own = readdirSync(`${folder}/fd`).map((fd) => {
    try {
      return readlinkSync(`${folder}/fd/${fd}`);
    } catch {
      return ""; // it has just been closed
    }
  });
  const ports = readFileSync(`${folder}/net/tcp`, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/ +/))
    .filter((fields) => own.includes(`socket:[${fields[9]}]`))
    .map((fields) => parseInt(fields[2].split(":")[1], 16));
  return nodes.find(({ port }) => ports.includes(port));
}

describe("failures", { concurrency: true }, () => {
  it("every viewer converges as a node, a relay and the server are killed in turn", async (t) => {
    const nodes = await startCluster(t, 3);
    const cluster = { url: nodes.map(({ url }) => url).join() };
    const relays = await Promise.all([startRelay(t, nodes[0]), startRelay(t, nodes[1])]);
    const front = await startBalancer(t, relays);
    const scene = saveScene(Array.from({ length: 7 }, (_, i) => `Cue ${i}`));
    let server = await startBehind(t, scene, cluster, front);
    for (const { port } of relays)
      await answersWith(`${reachedAt(server, port).join}api/state`, 200);

    const browser = await launchChromium();
    const page = await openPage(t, browser, server.join, SMALL);
    t.after(() => browser.close());
    const viewers = Array.from({ length: 10 }, () => keepWatching(t, server));
    async function converge(radius) {
      const presenter = await present(t, server.local);
      await presenter.command({ type: "cue", to: radius });
      await presenter.command(setRadius(radius));
      for (const viewer of viewers) await viewer.reaches(radius);
      await reachState(page, "live");
      await showsText(page, "#caption", `Cue ${radius}`);
      const agrees = ({ client }) => isDeepStrictEqual(client.courses, presenter.courses);
      await until("every course agrees", () => viewers.every(agrees));
      presenter.ws.close();
    }
    const joins = () => viewers.reduce((sum, viewer) => sum + viewer.joins, 0);
    await converge(1);

    // The server's own node, and then a relay's, which has learnt of the others from the cluster.
    await nodeOf(server, nodes).stop("SIGKILL");
    await converge(2);
    await nodeOf(relays[1], nodes).stop("SIGKILL");
    await converge(3);

    const before = joins();
    await relays[0].stop("SIGKILL");
    await converge(5);
    assert.ok(joins() > before, "its viewers have moved");

    const { epoch } = viewers[0].client.welcome;
    await server.stop("SIGKILL");
    server = await startBehind(t, scene, cluster, front, { stateFolder: server.stateFolder });
    await converge(6);
    assert.ok(viewers.every(({ client }) => client.welcome.epoch !== epoch));
    await server.stateWhere("each counts once", (state) => state.viewers === viewers.length + 1);
  });

  it("keys and lent control are let go when their relay dies", async (t) => {
    const server = await startRelayed(t, "keys");
    const display = await join(t, server.local, { display: true });
    const [presenter, student] = [await present(t, server), await join(t, server)];
    const holds = (count) =>
      display.courseWhere(CHANNEL.firstParam, `${count} hold`, (course) => course.holds === count);
    presenter.send({ type: "key", code: "ArrowRight", down: true });
    await holds(1);
    presenter.send({ type: "grant", id: student.welcome.id });
    await student.latestWhere("state", "it drives", ({ driver }) => driver);
    student.send({ type: "key", code: "ArrowRight", down: true });
    const { at } = await holds(2);
    await until("they outlast the limit on silence", async () => (await display.now()) > at + 2.5);
    assert.equal(display.courses[CHANNEL.firstParam].holds, 2);

    await server.relay.stop("SIGKILL");
    await holds(0);
    await until("its viewers are forgotten", async () => {
      const { viewers, driver } = await server.local.state();
      return viewers === 1 && driver === null;
    });
  });

  for (const [what, signal] of Object.entries({ dies: "SIGKILL", stalls: "SIGSTOP" })) {
    it(`the local display carries on when NATS ${what}, and the relay catches up`, async (t) => {
      const server = await startRelayed(t, saveScene(["x".repeat(500)]));
      const display = await join(t, server.local, { display: true });
      const [presenter, viewer] = [await present(t, server.local), await join(t, server)];
      await presenter.command({ type: "cue", to: 0 });
      server.nats.child.kill(signal);

      // About 10 MB of snapshots, which is more than the kernel will hold for NATS.
      for (let round = 1; round <= 30; round++) {
        for (let i = 0; i < 400; i++) presenter.send({ type: "lock", on: i % 2 === 0 });
        await presenter.command(setRadius(round));
        await reaches(display, round);
      }
      await until("the server says so", () => /lost NATS/.test(server.output.stderr));
      const { code, reason } = await viewer.closed();
      assert.deepEqual([code, viewer.all("error")], [1001, []]);
      assert.match(reason, /not connected/);
      await answersWith(`${server.join}../health`, 503);
      await presenter.command(setRadius(99));
      await reaches(display, 99);

      if (signal === "SIGSTOP") server.nats.child.kill("SIGCONT");
      else await startNats(t, { port: server.nats.port });
      await keepWatching(t, server).reaches(99);
      assert.deepEqual([display.all("welcome").length, display.all("error")], [1, []]);
    });
  }

  it("a server stops cleanly while NATS is stalled", async (t) => {
    const server = await startRelayed(t, "table");
    server.nats.child.kill("SIGSTOP");
    const stopped = await Promise.all([server.stop(), server.relay.stop()]);
    assert.deepEqual(stopped.map(({ code }) => code), [0, 0]);
  });

  it("a server and a relay may start before NATS", async (t) => {
    const port = await freePort();
    const absent = { url: `nats://127.0.0.1:${port}` };
    const relay = await startRelay(t, absent);
    const server = await startServer(t, "table", { args: ["--nats", absent.url] });
    await server.command(setRadius(7));
    await until("it says so", () => /cannot connect to NATS/.test(server.output.stderr));
    await answersWith(`${reachedAt(server, relay.port).join}api/state`, 503);
    await startNats(t, { port });
    await keepWatching(t, reachedAt(server, relay.port)).reaches(7);
  });

  it("pages say that the server is gone, and come back with it", async (t) => {
    const server = await startRelayed(t, "table");
    const browser = await launchChromium();
    const early = await openPage(t, browser, server.join, SMALL);
    const late = await newPage(t, browser, SMALL);
    t.after(() => browser.close());
    await server.stop();
    await answersWith(`${server.join}api/state`, 503);
    assert.match((await server.state()).error, /not connected to this relay/);
    assert.equal((await server.post(setRadius(1))).status, 503);
    assert.equal((await late.goto(`${server.join}?display`)).status(), 503);
    for (const page of [early, late]) await showsText(page, "#ended", /^Waiting for the presenter/);

    await startBehind(t, "table", server.nats, server.relay, { stateFolder: server.stateFolder });
    for (const page of [early, late]) {
      await reachState(page, "live");
      await showsText(page, "#ended", "");
    }
  });
});
