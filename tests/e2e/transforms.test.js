// The stream of evaluated matrices. Its rates are checked against the times that it carries.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { scratchFolder, startServer } from "../support/programs.js";
import { assertNear, join } from "../support/socket.js";
import { until } from "../support/wait.js";

/** The first `count` frames, and a lower bound on their rate. */
async function stream(t, server, hz, count) {
  const client = await join(t, server, { transforms: hz });
  await until("enough frames arrive", () => client.all("transforms").length >= count);
  const frames = client.all("transforms").slice(0, count);
  // The first frame may be late by half an interval, and the second still on time.
  return { client, frames, rate: (count - 2) / (frames.at(-1).time - frames[0].time) };
}

test("each frame has the named nodes at its own time, and nothing else is sent", async (t) => {
  const server = await startServer(t);
  await server.command({ type: "clock", time: 4 });
  const { client, frames, rate } = await stream(t, server, 20, 10);
  for (const { time, nodes } of frames) {
    const angle = Math.PI * time;
    assertNear(nodes.box.world.slice(12), [4 * Math.cos(angle), 5, 4 * Math.sin(angle), 1]);
  }
  assert.ok(rate <= 20, `${rate} Hz`);
  const types = new Set(client.messages.map(({ type }) => type));
  assert.deepEqual([...types], ["welcome", "transforms"]);
  assert.equal((await server.state()).viewers, 1);
});

test("a presenter can drive and stream on one socket, while paused too", async (t) => {
  const server = await startServer(t);
  const client = await join(t, server, { key: server.key, transforms: 30 });
  await client.command({ type: "set", name: "radius", value: 2 });
  await client.command({ type: "clock", time: 3.5, paused: true });
  const paused = () => client.all("transforms").filter(({ time }) => time === 3.5);
  await until("frames keep coming", () => paused().length >= 3);
  assert.deepEqual(paused()[0].nodes, (await server.state()).nodes);
});

test("the stream is capped at 60 Hz", async (t) => {
  const { rate } = await stream(t, await startServer(t), 1000, 40);
  assert.ok(rate <= 60, `${rate} Hz`);
});

test("the stream is capped at 1 MB/s", async (t) => {
  const file = `${scratchFolder()}/beads.json`;
  writeFileSync(file, JSON.stringify({ nodes: [{ name: "bead", repeat: 2000, shape: "box" }] }));
  const { client, frames, rate } = await stream(t, await startServer(t, file), 60, 10);
  assert.equal(Object.keys(frames[0].nodes).length, 2000);
  assert.ok(rate * client.texts.at(-1).length <= 1e6, `${rate} Hz`);
});
