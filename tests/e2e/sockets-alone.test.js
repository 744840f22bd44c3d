// With no HTTP connection open, the server drives each WebSocket itself (server/net/poller.c).

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { startServer } from "../support/programs.js";
import { join } from "../support/socket.js";

test("a ping is answered, even together with a probe", async (t) => {
  const client = await join(t, await startServer(t, "table"));
  client.ws.ping("mark");
  const [[payload], now] = await Promise.all([once(client.ws, "pong"), client.now()]);
  assert.equal(String(payload), "mark");
  assert.ok(now > 0);
});

test("a message that takes many reads is answered", async (t) => {
  const client = await join(t, await startServer(t, "table"));
  client.send("x".repeat(100000));
  assert.match((await client.next("error")).message, /at most 16384 bytes/);
});

test("a close is completed", async (t) => {
  const client = await join(t, await startServer(t, "table"));
  client.ws.close(1000);
  assert.equal((await client.closed()).code, 1000);
});
