// Real NATS servers on loopback, and two ways to stand between them and the programs.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { launch } from "./programs.js";
import { save } from "./specimens.js";
import { until } from "./wait.js";

const ANY_PORT = -1;

/** `config` is a configuration file's text. Give an earlier one's `port` to restart it. */
export async function startNats(t, { config = "", port = ANY_PORT, args = [] } = {}) {
  const flags = ["-c", save("nats.conf", config), "-a", "127.0.0.1", "-p", String(port), ...args];
  const PATH = `${process.env.PATH}:/usr/sbin`;
  const nats = launch(t, "nats-server", flags, { env: { PATH } });
  const portFor = (what) =>
    until(`NATS listens for ${what}s`, () => {
      if (nats.child.exitCode !== null) throw new Error(`it stopped: ${nats.output.stderr}`);
      return Number(nats.output.stderr.match(`${what} connections on 127.0.0.1:(\\d+)`)?.[1]);
    });
  const chosen = await portFor("client");
  return { ...nats, port: chosen, url: `nats://127.0.0.1:${chosen}`, portFor };
}

/** Nodes that each have a route to every other. */
export async function startCluster(t, size) {
  const [nodes, routes] = [[], []];
  while (nodes.length < size) {
    const config = `cluster { name: hall, listen: "127.0.0.1:${ANY_PORT}", routes: [${routes}] }`;
    nodes.push(await startNats(t, { config }));
    routes.push(`"nats://127.0.0.1:${await nodes.at(-1).portFor("route")}"`);
  }
  const routesOf = ({ output }) => output.stderr.split("Route connection created").length - 1;
  await until("the nodes have met", () => nodes.every((node) => routesOf(node) >= size - 1));
  return nodes;
}

/** Cuts what a NATS server sends into lines and messages, as {bytes, line, subject, head}. */
function readOperations(socket, take) {
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let end; (end = unread.indexOf("\r\n")) >= 0; ) {
      const line = unread.toString("utf8", 0, end);
      const [, subject, size] = line.match(/^MSG (\S+) .* (\d+)$/) ?? [];
      const length = end + 2 + (subject ? Number(size) + 2 : 0);
      if (unread.length < length) return;
      const head = subject && JSON.parse(unread.toString("utf8", end, length).split("\0")[0]);
      take({ bytes: unread.subarray(0, length), line, subject, head });
      unread = unread.subarray(length);
    }
  });
}

/** A NATS client. `heard` gathers messages, and `errors` what the server refused. */
export async function joinNats(t, nats, login = {}, secure = (socket) => socket) {
  const plain = connect(nats.port, "127.0.0.1");
  t.after(() => plain.destroy());
  await once(plain, "data");
  const socket = secure(plain).on("error", () => {});
  const [heard, errors] = [[], []];
  let [pings, pongs] = [0, 0];
  readOperations(socket, (operation) => {
    if (operation.subject) heard.push(operation);
    if (operation.line.startsWith("-ERR")) errors.push(operation.line);
    if (operation.line === "PING") socket.write("PONG\r\n");
    if (operation.line === "PONG") pongs++;
  });
  /** Waits until the server has dealt with it. */
  function send(text) {
    const turn = ++pings;
    socket.write(`${text}\r\nPING\r\n`);
    return until("NATS answers", () => pongs >= turn);
  }
  await send(`CONNECT ${JSON.stringify({ verbose: false, echo: false, ...login })}`);
  return {
    heard,
    errors,
    subscribe: (subject) => send(`SUB ${subject} ${pings}`),
    publish(subject, head) {
      const text = JSON.stringify(head);
      return send(`PUB ${subject} ${Buffer.byteLength(text)}\r\n${text}`);
    },
  };
}

/** Listens on loopback, and ends every connection with the test. Returns the port. */
export async function listen(t, accept) {
  const sockets = [];
  const keep = (socket) => (sockets.push(socket), socket.on("error", () => {}));
  const server = createServer({ noDelay: true }, (client) =>
    accept(keep(client), (port) => keep(connect({ host: "127.0.0.1", port, noDelay: true }))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A way to NATS at `url`. Messages to its clients pass into `passed`, unless `loses(head)`. */
export async function startSieve(t, nats) {
  const sieve = { loses: () => false, passed: [], lost: [] };
  const port = await listen(t, (client, dial) => {
    const upstream = dial(nats.port).on("close", () => client.destroy());
    client.on("close", () => upstream.destroy()).pipe(upstream);
    readOperations(upstream, ({ bytes, head }) => {
      const lost = head && sieve.loses(head);
      if (head) sieve[lost ? "lost" : "passed"].push(head);
      if (!lost) client.write(bytes);
    });
  });
  return Object.assign(sieve, { url: `nats://127.0.0.1:${port}` });
}
