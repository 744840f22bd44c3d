// A TCP proxy on loopback that stands for one slow link, shared by all of its connections.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PACKET_BYTES = 1460;

/** One direction. Its function queues some bytes, and says when they will have arrived. */
function createLine({ bitsPerSecond, roundTripMs }) {
  let freeMs = 0;
  return (bytes, notBeforeMs) => {
    freeMs = Math.max(freeMs, performance.now()) + (8000 * bytes) / bitsPerSecond;
    return Math.max(freeMs, notBeforeMs) + roundTripMs / 2;
  };
}

function forward(from, to, line, openMs) {
  let previous = Promise.resolve();
  function carry(bytes, deliver) {
    const dueMs = line(bytes, openMs);
    previous = previous.then(async () => {
      if (dueMs > performance.now()) await sleep(dueMs - performance.now());
      deliver();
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

/** Returns `address`, a URL on loopback, as reached over a link of {bitsPerSecond, roundTripMs}. */
export async function throttle(scope, address, link) {
  const url = new URL(address);
  const port = Number(url.port);
  const [up, down] = [createLine(link), createLine(link)];
  const sockets = [];
  const proxy = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port, noDelay: true });
    const openMs = performance.now() + link.roundTripMs; // TCP's handshake
    sockets.push(client, upstream);
    forward(client, upstream, up, openMs);
    forward(upstream, client, down, openMs);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  scope.after(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = proxy.address().port;
  return url.href;
}
