// Relays, and servers that are reached through them.

import { once } from "node:events";
import { createServer } from "node:net";
import { listen, startNats } from "./nats.js";
import { launch, program, startServer } from "./programs.js";
import { until } from "./wait.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const statusOf = async (link) => {
  const response = await fetch(link);
  await response.arrayBuffer();
  return response.status;
};

export const answersWith = (link, status) =>
  until(`${link} answers ${status}`, async () => (await statusOf(link)) === status);

export async function startRelay(t, nats, args = [], options = {}) {
  const flags = ["--json", "--bind", "127.0.0.1", "--port", "0", "--nats", nats.url, ...args];
  const relay = launch(t, program("scenecast"), ["relay", ...flags], options);
  await until("the relay listens", () => {
    if (relay.child.exitCode !== null) throw new Error(`it stopped: ${relay.output.stderr}`);
    return relay.output.stdout.includes("\n");
  });
  return { ...relay, ...JSON.parse(relay.output.stdout) };
}

/** The same room at another port, for what takes only a server's links and key. */
export function reachedAt({ join, present, key, child }, port) {
  const move = (link) => link.replace(/:\d+\//, `:${port}/`);
  const state = async () => (await fetch(`${move(join)}api/state`)).json();
  return { join: move(join), present: move(present), key, child, port, state };
}

/** As startServer(), with links that lead to `front.port`. `local` leads to the server itself. */
export async function startBehind(t, scene, nats, front, { args = [], ...options } = {}) {
  const port = await freePort();
  const flags = ["--nats", nats.url, "--public-url", `http://127.0.0.1:${front.port}`, ...args];
  const server = await startServer(t, scene, { ...options, port, args: flags });
  await answersWith(`${server.join}api/state`, 200);
  return { ...server, local: reachedAt(server, port) };
}

/** A server, with a NATS server and a relay of its own. */
export async function startRelayed(t, scene, options) {
  const nats = await startNats(t);
  const relay = await startRelay(t, nats);
  return { ...(await startBehind(t, scene, nats, relay, options)), nats, relay };
}

/** One address for several relays, which take connections in turn. A dead one is passed by. */
export async function startBalancer(t, relays) {
  let turn = 0;
  const port = await listen(t, function hand(client, dial, tries = relays.length) {
    const upstream = dial(relays[turn++ % relays.length].port);
    const refused = () => (tries > 1 ? hand(client, dial, tries - 1) : client.destroy());
    upstream.once("error", refused).once("connect", () => {
      upstream.off("error", refused).on("close", () => client.destroy());
      client.on("close", () => upstream.destroy());
      client.pipe(upstream).pipe(client);
    });
  });
  return { port };
}
