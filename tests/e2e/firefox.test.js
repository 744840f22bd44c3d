// The page in Firefox, over plain HTTP under a name that is not localhost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot } from "../support/desktop.js";
import { startFirefox } from "../support/firefox.js";
import { difference, pictureWhere } from "../support/picture.js";
import { startServer } from "../support/programs.js";
import { scanQr } from "../support/sight.js";
import { until } from "../support/wait.js";

const SIZE = { width: 640, height: 360 };
const PAGE_DOWN = "\uE00F";

test("Firefox draws what the native viewer does, looks around, and presents", async (t) => {
  const [server, firefox] = await Promise.all([startServer(t, "table"), startFirefox(t, SIZE)]);
  await server.command({ type: "clock", time: 4, paused: true });
  const link = server.join.replace("127.0.0.1", "hall.test");
  const shows = (selector, pattern) =>
    until(`${selector} shows ${pattern}`, async () => pattern.test(await firefox.text(selector)));
  const drag = () => firefox.drag({ x: 100, y: 150 }, { x: 180, y: 150 });

  const native = await screenshot(t, server.join, SIZE);
  await firefox.goto(`${link}?overlay=0`);
  await pictureWhere("it is drawn", firefox.capture, (seen) => difference(seen, native) < 0.02);

  const { camera } = await server.state();
  await firefox.goto(link);
  await shows("#hand", /Raise hand/);
  await drag();
  await shows("#follow", /Back to presenter/);
  assert.deepEqual((await server.state()).camera, camera);

  await firefox.goto(`${link}?again#key=${server.key}`);
  await shows("aside footer", /Next/);
  await drag();
  await server.stateWhere("a drag turns", (state) => state.camera.theta > camera.theta + 45);
  await firefox.press(PAGE_DOWN);
  await shows(".notes", /The box rests/);
  await firefox.press("j");
  await pictureWhere("the code scans", firefox.capture, (seen) => scanQr(seen) === server.join);
});
