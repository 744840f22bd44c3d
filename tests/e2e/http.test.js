// The HTTP side of the one port, down to the bytes where clients differ.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import test from "node:test";
import { gunzipSync } from "node:zlib";
import { scratchFolder, startServer } from "../support/programs.js";
import { join, openSocket } from "../support/socket.js";
import { until } from "../support/wait.js";

const SET = JSON.stringify({ type: "set", name: "radius", value: 3 });

/** Unlike fetch, this adds no headers, decodes nothing and follows no redirect. */
async function ask(url, { body, ...options } = {}) {
  const outgoing = request(url, { agent: false, ...options });
  const [response] = await once(outgoing.end(body), "response");
  const { statusCode: status, headers } = response;
  const bytes = Buffer.concat(await response.toArray());
  return { status, headers, body: bytes, reused: outgoing.reusedSocket };
}

/** A connection on which requests are written by hand. */
async function dial(t, server) {
  const socket = connect(server.port, "127.0.0.1").setNoDelay().setEncoding("latin1");
  t.after(() => socket.destroy());
  await once(socket, "connect");
  let received = "";
  socket.on("data", (text) => (received += text)).on("error", () => {});
  const base = new URL(server.join).pathname;
  const head = (method, path, ...headers) =>
    [`${method} ${base}${path} HTTP/1.1`, "Host: hall.test", ...headers, "\r\n"].join("\r\n");
  const seen = () => [...received.matchAll(/HTTP\/1\.\d (\d+)/g)].map((match) => Number(match[1]));
  return {
    socket,
    head,
    text: () => received,
    post: (...headers) =>
      head("POST", "api/command", `Authorization: Bearer ${server.key}`, ...headers),
    /** The statuses so far, once there are `count` or the server has hung up. */
    statuses: (count) =>
      until("responses arrive", () => (seen().length >= count || socket.closed) && seen()),
  };
}

test("the page's files have their types, and come gzipped or plain", async (t) => {
  const server = await startServer(t);
  for (const [path, type] of Object.entries({
    "": "text/html; charset=utf-8",
    "?display": "text/html; charset=utf-8",
    "main.js": "text/javascript",
    "page.css": "text/css",
    "viewer.wasm": "application/wasm",
  })) {
    const plain = await ask(server.join + path);
    const packed = await ask(server.join + path, { headers: { "Accept-Encoding": "br, gzip" } });
    for (const { status, headers } of [plain, packed]) {
      assert.deepEqual([status, headers["content-type"]], [200, type]);
      assert.equal(headers["cache-control"], "private, no-cache");
      assert.equal(headers.vary, "Accept-Encoding");
      assert.equal(headers["referrer-policy"], "no-referrer");
      assert.match(
        headers["content-security-policy"],
        /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/,
      );
    }
    assert.equal(plain.headers["content-encoding"], undefined);
    assert.equal(packed.headers["content-encoding"], "gzip");
    assert.ok(gunzipSync(packed.body).equals(plain.body));
  }
});

test("gzip is used only where it is acceptable", async (t) => {
  const server = await startServer(t);
  for (const [accepted, encoding] of [
    ["identity", undefined],
    ["gzip;q=0, identity", undefined],
    ["gzip; q=0.000", undefined],
    ["gzip;q=0.5", "gzip"],
    ["gzip, br;q=0", "gzip"],
  ]) {
    const { headers } = await ask(server.join, { headers: { "Accept-Encoding": accepted } });
    assert.equal(headers["content-encoding"], encoding, accepted);
  }
});

test("a cached file is revalidated by its ETag", async (t) => {
  const server = await startServer(t);
  const { etag } = (await ask(server.join)).headers;
  const { status, headers } = await ask(server.join, { headers: { "If-None-Match": etag } });
  assert.deepEqual([status, headers.etag, headers.vary], [304, etag, "Accept-Encoding"]);
  assert.equal(headers["content-length"], undefined);
  const other = await ask(`${server.join}main.js`, { headers: { "If-None-Match": etag } });
  assert.equal(other.status, 200);
});

test("the published scene is immutable and private; the state is never stored", async (t) => {
  const server = await startServer(t);
  const { state } = await join(t, server);
  const { headers, body } = await ask(`${server.join}assets/${state.scene}`);
  assert.equal(body.toString("latin1", 0, 4), "SCN1");
  assert.match(headers["cache-control"], /^private, .*immutable/);
  assert.equal((await ask(`${server.join}api/state`)).headers["cache-control"], "no-store");
});

test("nothing is served outside the code, and no answer gives it away", async (t) => {
  const server = await startServer(t);
  const { origin, pathname } = new URL(server.join);
  const code = pathname.slice(1, -1);
  const { state } = await join(t, server);
  const outside = ["/", "/22222222/", `/${code.slice(1)}/`, `/${code}2/`];
  const paths = ["", "api/state", "main.js", `assets/${state.scene}`];
  for (const url of [
    ...outside.flatMap((base) => paths.map((path) => origin + base + path)),
    ...["nothing", "assets/", "assets/0.scene", "x".repeat(1000)].map((path) => server.join + path),
  ]) {
    const response = await ask(url);
    assert.equal(response.status, url === `${origin}/` ? 200 : 404, url);
    assert.ok(!`${JSON.stringify(response.headers)}${response.body}`.includes(code));
  }
  await assert.rejects(openSocket(t, { join: `${origin}/22222222/` }), /404/);
  await assert.rejects(openSocket(t, { join: `${server.join}api/` }), /404/);
});

test("a browser's socket must come from the server's own page, under any name", async (t) => {
  const server = await startServer(t);
  const { origin, host } = new URL(server.join);
  for (const other of ["http://elsewhere.test", "null", "http://127.0.0.1:1", `${origin}.test`])
    await assert.rejects(openSocket(t, server, { origin: other }), /403/);
  for (const name of [host, "hall.test"]) {
    const options = { origin: `http://${name}`, headers: { Host: name } };
    assert.equal((await join(t, server, {}, options)).welcome.role, "viewer");
  }
});

test("a link without its slash is redirected, with its query", async (t) => {
  const server = await startServer(t);
  const bare = server.join.slice(0, -1);
  for (const query of ["", "?display", "?tile=2x2:0,1&overlay=0"]) {
    const { status, headers } = await ask(bare + query);
    assert.deepEqual([status, new URL(headers.location, bare).href], [302, server.join + query]);
  }
  assert.equal((await ask(`${bare}?a%0d%0aAdded:%201`)).headers.added, undefined);
});

test("a wrong method is told the right one", async (t) => {
  const server = await startServer(t);
  for (const [method, path, allowed] of [
    ["GET", "api/command", "POST"],
    ["PUT", "api/command", "POST"],
    ["OPTIONS", "api/command", "POST"],
    ["POST", "api/state", "GET, HEAD"],
    ["DELETE", "", "GET, HEAD"],
  ]) {
    const { status, headers } = await ask(server.join + path, { method });
    assert.deepEqual([status, headers.allow], [405, allowed], method);
  }
});

test("one connection serves every kind of request in turn, and then a socket", async (t) => {
  const server = await startServer(t);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const wasm = await ask(`${server.join}viewer.wasm`, { agent });
  const post = { method: "POST", headers: { Authorization: `Bearer ${server.key}` } };
  for (const [path, options, expected] of [
    ["viewer.wasm", { headers: { "If-None-Match": wasm.headers.etag } }, 304],
    ["api/command", { ...post, body: SET }, 200],
    ["api/command", { ...post, body: "" }, 400],
    ["api/command", { method: "POST", body: SET }, 401],
    ["api/command", { ...post, body: SET.padStart(16384) }, 200],
    ["nothing", {}, 404],
    ["", { headers: { Cookie: "c".repeat(8000) } }, 200],
  ]) {
    const { status, reused } = await ask(server.join + path, { agent, ...options });
    assert.deepEqual([status, reused], [expected, true], path);
  }
  const head = await ask(`${server.join}viewer.wasm`, { agent, method: "HEAD" });
  assert.deepEqual([head.headers["content-length"], head.body.length], [`${wasm.body.length}`, 0]);
  assert.equal((await join(t, server, {}, { agent })).welcome.role, "viewer");
});

test("a body is invited with 100 Continue, and may come in pieces", async (t) => {
  const server = await startServer(t);
  const { socket, post, statuses } = await dial(t, server);
  socket.write(post("Expect: 100-continue", `Content-Length: ${SET.length}`));
  assert.deepEqual(await statuses(1), [100]);
  socket.write(SET.slice(0, 10));
  assert.equal((await server.state()).params.radius, 4);
  socket.write(SET.slice(10));
  assert.deepEqual(await statuses(2), [100, 200]);
  assert.equal((await server.state()).params.radius, 3);
});

test("a body of no stated length, or too long a one, is refused and hung up on", async (t) => {
  const server = await startServer(t);
  for (const [headers, body] of [
    [["Transfer-Encoding: chunked"], `${SET.length.toString(16)}\r\n${SET}\r\n0\r\n\r\n`],
    [[], ""],
    [[], SET],
    [["Content-Length: many"], SET],
    [["Content-Length: -1"], SET],
    [["Content-Length: 16385"], SET.padStart(16385)],
    [["Content-Length: 1000000", "Expect: 100-continue"], ""],
  ]) {
    await t.test(`${headers.join(", ") || "no header"}, and ${body.length} bytes`, async (t) => {
      const { socket, post, statuses } = await dial(t, server);
      socket.write(post(...headers) + body);
      assert.deepEqual(await statuses(Infinity), [400]);
    });
  }
  assert.equal((await server.state()).params.radius, 4);
});

test("a large upload gets its refusal, not a broken pipe", async (t) => {
  const server = await startServer(t);
  for (let i = 0; i < 5; i++) {
    const response = await server.post(SET.padStart(1 << 20));
    assert.match((await response.json()).error, /at most 16384 bytes/);
  }
});

test("of requests sent together, the first is answered and the connection closed", async (t) => {
  const server = await startServer(t);
  for (const length of [SET.length, 1000]) {
    const { socket, head, post, statuses, text } = await dial(t, server);
    socket.write(head("GET", "viewer.wasm") + post(`Content-Length: ${length}`) + SET);
    assert.deepEqual(await statuses(Infinity), [200]);
    assert.match(text(), /\r\nConnection: close\r\n/);
  }
  assert.equal((await server.state()).params.radius, 4);
});

test("a request sent during a long response does not cut it short", async (t) => {
  const file = `${scratchFolder()}/beads.json`;
  writeFileSync(file, JSON.stringify({ nodes: [{ name: "bead", repeat: 100000 }] }));
  const server = await startServer(t, file);
  const { socket, head, post, statuses, text } = await dial(t, server);
  socket.write(head("GET", "api/state"));
  await once(socket, "data");
  socket.pause().write(post(`Content-Length: ${SET.length}`, "Connection: close") + SET);
  await server.state();
  socket.resume();
  assert.equal((await statuses(Infinity))[0], 200);
  assert.match(text().slice(-2000), /"bead\[99999\]":\{[^}]*\}\}\}/);
  await server.command({ type: "blur" });
});

test("other protocols are turned away", async (t) => {
  const server = await startServer(t);
  for (const [request, expected] of [
    [({ head }) => head("GET", "", "Upgrade: h2c", "HTTP2-Settings: AAMAAABk"), [400]],
    [({ head }) => head("GET", "", "Upgrade: gopher"), [403]],
    [() => `CONNECT 127.0.0.1:${server.port} HTTP/1.1\r\n\r\n`, []],
  ]) {
    const connection = await dial(t, server);
    connection.socket.write(request(connection));
    assert.deepEqual(await connection.statuses(Infinity), expected);
  }
});

test("requests abandoned halfway do no harm", async (t) => {
  const server = await startServer(t);
  for (const text of [
    ({ head }) => head("GET", "viewer.wasm"),
    ({ head }) => head("GET", "").slice(0, 20),
    ({ post }) => post("Content-Length: 100") + SET,
    () => "not HTTP at all\r\n\r\n",
  ]) {
    const connection = await dial(t, server);
    connection.socket.end(text(connection));
    await until("the server hangs up", () => connection.socket.closed);
  }
  assert.equal((await server.state()).params.radius, 4);
  assert.equal((await server.stop()).code, 0);
});
