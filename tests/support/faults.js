// A TCP proxy on loopback that injects a network's faults.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PACKET_BYTES = 1460;
/** What one direction of a connection may have under way, before its sender is held back. */
const WINDOW_BYTES = 16384;

/**
 * `join` and `present` lead to the server through the proxy. Each direction has this delay, up to
 * this much jitter on top, and this rate for all connections together. `requests` lists the first
 * line of each connection.
 */
export async function startFaults(t, server, line = {}) {
  const { delayMs = 0, jitterMs = 0, bitsPerSecond = Infinity } = line;
  const pairs = new Set();
  const requests = [];
  const freeMs = { up: 0, down: 0 };
  let stall = null;
  let refusing = false;
  let swallows = () => false;

  function forward(pair, from, to, direction) {
    let previous = Promise.resolve();
    let underWay = 0;
    function carry(size, deliver) {
      const startMs = Math.max(freeMs[direction], performance.now());
      freeMs[direction] = startMs + (8000 * size) / bitsPerSecond;
      const dueMs = Math.max(freeMs[direction], pair.openMs) + delayMs + jitterMs * Math.random();
      if ((underWay += size) > WINDOW_BYTES) from.pause();
      previous = previous.then(async () => {
        if (dueMs > performance.now()) await sleep(dueMs - performance.now());
        await stall?.ended;
        if (pair.dead) return;
        deliver();
        if ((underWay -= size) <= WINDOW_BYTES) from.resume();
      });
    }
    from.on("data", (chunk) => {
      for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
        const packet = chunk.subarray(at, at + PACKET_BYTES);
        carry(packet.length, () => to.write(packet));
      }
    });
    from.on("close", () => carry(0, () => to.end()));
    from.on("error", () => {}); // a close follows
  }

  const proxy = createServer({ noDelay: true }, (client) => {
    if (refusing) return client.resetAndDestroy();
    const upstream = connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    const openMs = performance.now() + 2 * delayMs; // TCP's handshake
    const pair = { sockets: [client, upstream], dead: false, openMs };
    pairs.add(pair);
    client.once("data", (chunk) => requests.push(String(chunk).split("\r")[0]));
    client.on("data", (chunk) => (pair.dead ||= swallows(String(chunk))));
    forward(pair, client, upstream, "up");
    forward(pair, upstream, client, "down");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  function reset() {
    for (const socket of [...pairs].flatMap((pair) => pair.sockets)) {
      if (socket.readyState === "open") socket.resetAndDestroy();
      else socket.destroy();
    }
    pairs.clear();
  }
  t.after(() => (proxy.close(), reset()));
  const through = (link) => link.replace(`:${server.port}/`, `:${proxy.address().port}/`);
  return {
    join: through(server.join),
    present: server.present && through(server.present),
    requests,
    /** Resets every connection, at both ends. */
    reset,
    /** Resets new connections too, until `recover()`. */
    refuse: () => ((refusing = true), reset()),
    /** Nothing passes until `recover()`, and nothing is lost. */
    stall() {
      stall = {};
      stall.ended = new Promise((resolve) => (stall.end = resolve));
    },
    recover() {
      stall?.end();
      [stall, refusing] = [null, false];
    },
    /** Leaves the present connections half-open: neither end hears any more, even of a close. */
    sever: () => pairs.forEach((pair) => (pair.dead = true)),
    /** Does so to the next connection on which a request matches. */
    severAt(pattern) {
      swallows = (text) => pattern.test(text) && Boolean((swallows = () => false));
    },
  };
}
