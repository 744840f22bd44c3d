// A TCP proxy on loopback that counts bytes, and can hold data back.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Each chunk is due after its own delay, and never overtakes an earlier one. */
function forward(from, to, delayMs) {
  let previous = Promise.resolve();
  function later(action) {
    const due = delayMs && sleep(delayMs());
    previous = previous.then(() => due).then(action);
  }
  from.on("data", (chunk) => later(() => to.write(chunk)));
  from.on("close", () => later(() => to.end()));
  from.on("error", () => {}); // a close follows
}

function count(bytes, client, upstream) {
  client.on("data", (chunk) => (bytes.up += chunk.length));
  upstream.on("data", (chunk) => (bytes.down += chunk.length));
}

/** `join` leads to the server through the proxy. `all` and `webSocket` keep count of bytes. */
export async function startProxy(scope, server, delayMs) {
  const all = { up: 0, down: 0 };
  const webSocket = { up: 0, down: 0 };
  const sockets = [];
  const proxy = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    sockets.push(client, upstream);
    forward(client, upstream, delayMs);
    forward(upstream, client, delayMs);
    count(all, client, upstream);
    client.once("data", (request) => {
      if (/^upgrade: websocket/im.test(request)) count(webSocket, client, upstream);
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  scope.after(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });

  const link = new URL(server.join);
  link.port = proxy.address().port;
  return { join: link.href, all, webSocket };
}
