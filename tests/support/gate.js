// A proxy on loopback that stands for a bad network: it can hold up, or spoil, what passes.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";

function tunnel(server, incoming, client) {
  const upstream = connect(server.port, "127.0.0.1");
  const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
  for (const [from, to] of [
    [client, upstream],
    [upstream, client],
  ]) {
    from.pipe(to);
    from.on("error", () => {}).on("close", () => to.destroy());
  }
}

/** `join` and `present` lead to the server through the gate. Its other members may be changed:
 * - `spoil(url, bytes)` gives what to send in place of a download, which is never compressed;
 * - `holds(url)` says whether to stop a download half way, or an upload, until `release()`.
 * `held` lists the URLs that have been stopped, and `abandoned` those that the client gave up. */
export async function startGate(t, server) {
  const waiting = [];
  const gate = { spoil: (_url, bytes) => bytes, holds: () => false, held: [], abandoned: [] };
  const pass = (url) =>
    gate.holds(url) && gate.held.push(url) && new Promise((resume) => waiting.push(resume));
  gate.release = () => {
    gate.holds = () => false;
    for (const resume of waiting.splice(0)) resume();
  };

  async function forward(incoming, outgoing) {
    const { url, method } = incoming;
    outgoing.on("close", () => outgoing.writableEnded || gate.abandoned.push(url));
    if (method === "POST") await pass(url);
    const headers = { ...incoming.headers, "accept-encoding": "identity" };
    const upstream = request({ host: "127.0.0.1", port: server.port, path: url, method, headers });
    incoming.on("error", () => upstream.destroy()).pipe(upstream);
    const [answer] = await once(upstream, "response");
    const bytes = gate.spoil(url, await buffer(answer));
    outgoing.writeHead(answer.statusCode, { ...answer.headers, "content-length": bytes.length });
    outgoing.write(bytes.subarray(0, bytes.length >> 1));
    await pass(url);
    outgoing.end(bytes.subarray(bytes.length >> 1));
  }

  const proxy = createServer((incoming, outgoing) =>
    forward(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  proxy.on("upgrade", (incoming, client) => tunnel(server, incoming, client));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    proxy.close();
    proxy.closeAllConnections();
  });
  const through = (link) => link.replace(`:${server.port}/`, `:${proxy.address().port}/`);
  return Object.assign(gate, { join: through(server.join), present: through(server.present) });
}
