// Firefox on a private display, which it needs for WebGL2, driven by WebDriver BiDi.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import WebSocket from "ws";
import { startDesktop } from "./desktop.js";
import { decodePicture } from "./picture.js";
import { launch, scratchFolder } from "./programs.js";
import { until } from "./wait.js";

/** A profile that reaches hall.test on loopback. All else goes to a proxy that hangs up. */
async function makeProfile(t) {
  const proxy = createServer((socket) => socket.destroy());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": proxy.address().port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": proxy.address().port,
    "network.proxy.no_proxies_on": "hall.test",
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.forceResolve": "127.0.0.1",
    "network.dns.native_https_query": false,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "dom.security.https_first": false,
    "webgl.force-enabled": true,
  };
  const folder = scratchFolder();
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(folder, "user.js"), lines.join(""));
  return folder;
}

/** Returns a function that sends a command and gives its result. */
async function connect(t, address) {
  const ws = new WebSocket(`${address}/session`);
  t.after(() => ws.terminate());
  await once(ws, "open");
  const answers = new Map();
  ws.on("error", () => {}).on("message", (data) => {
    const answer = JSON.parse(data);
    answers.set(answer.id, answer);
  });
  let count = 0;
  return async (method, params) => {
    const id = ++count;
    ws.send(JSON.stringify({ id, method, params }));
    const answer = await until(`Firefox answers ${method}`, () => answers.get(id), 60000);
    if (answer.type === "error") throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  };
}

/** Starts the firefox-esr on PATH, or $FIREFOX, with one tab of this size. */
export async function startFirefox(t, viewport) {
  // Before the display's own hook, and launch()'s: killed outright, it leaves children behind.
  let firefox = null;
  t.after(() => firefox?.stop());
  const [{ env }, profile] = await Promise.all([startDesktop(t), makeProfile(t)]);
  const flags = ["--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  firefox = launch(t, process.env.FIREFOX ?? "firefox-esr", flags, {
    env: { ...env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: "1" },
  });
  const listening = () => firefox.output.stderr.match(/BiDi listening on (ws:\S+)\n/)?.[1];
  const send = await connect(t, await until("Firefox listens", listening, 60000));
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport });

  const act = (type, actions) =>
    send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  return {
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    /** The text of the first element that a selector finds, if there is one. */
    async text(selector) {
      const expression = `document.querySelector(${JSON.stringify(selector)})?.textContent`;
      const options = { expression, target: { context }, awaitPromise: false };
      return (await send("script.evaluate", options)).result.value;
    },
    async capture() {
      const { data } = await send("browsingContext.captureScreenshot", { context });
      return decodePicture(Buffer.from(data, "base64"));
    },
    /** `value` is a character, or WebDriver's code for a key. */
    press: (value) => act("key", ["keyDown", "keyUp"].map((type) => ({ type, value }))),
    drag: (from, to) =>
      act("pointer", [
        { type: "pointerMove", ...from },
        { type: "pointerDown", button: 0 },
        { type: "pointerMove", ...to },
        { type: "pointerUp", button: 0 },
      ]),
  };
}
