// The systemd units in packaging/. Nothing is installed or started through systemd.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startDesktop } from "../support/desktop.js";
import { ROOT, launch, program, run, scratchFolder } from "../support/programs.js";
import { present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const SERVER = "scenecast.service";
const TILE = "scenecast-tile@.service";

/** With this build's programs in place of the installed ones. */
const unitText = (name) =>
  readFileSync(join(ROOT, "packaging", name), "utf8").replaceAll(
    "/usr/bin",
    dirname(program("scenecast")),
  );

/** Runs a unit's ExecStart line, which means the same to a shell once its %s are filled in. */
function execStart(t, name, specifiers, options) {
  const line = unitText(name).match(/^ExecStart=(.*)/m)[1];
  const filled = line
    .replace(/%(\w)/g, (_, letter) => specifiers[letter])
    .replace(/\$\{\w+\}/g, '"$&"');
  return launch(t, "sh", ["-c", `exec ${filled}`], options);
}

test("systemd finds no fault in them", async (t) => {
  for (const name of [SERVER, TILE]) {
    const args = ["verify", "--man=no", save(name, unitText(name))];
    if (name === TILE) args.push("--user");
    const env = { XDG_RUNTIME_DIR: scratchFolder(), XDG_CONFIG_HOME: scratchFolder() };
    const { code, stderr } = await launch(t, "systemd-analyze", args, { env }).exited;
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /scenecast/);
  }
});

test("a server and a tile run from them, and print no key", async (t) => {
  const state = scratchFolder();
  const scene = save(
    "my exhibit.json",
    JSON.stringify({
      title: "Exhibit",
      loop: { every: 0.2 },
      nodes: [{ shape: "box" }],
      cues: [{ caption: "One" }, { caption: "Two" }],
    }),
  );
  const env = { SCENE: scene, OPTIONS: "--bind 127.0.0.1 --port 0" };
  const server = execStart(t, SERVER, { S: state }, { env });
  await until("it gives its link", () => server.output.stdout.includes("Ctrl-C"));
  const asking = ["link", scene, "--presenter", "--state", join(state, "scenecast")];
  const link = (await run(t, "scenecast", asking)).stdout.trim();
  const [joinLink, key] = link.split("#key=");

  const desktop = await startDesktop(t);
  const options = { env: { ...desktop.env, OPTIONS: "--tile 2x2:0,1 --bezel 2" }, input: link };
  const tile = execStart(t, TILE, { i: 0 }, options);
  await desktop.findWindow("--pid", tile.child.pid);
  const presenter = await present(t, { join: joinLink, key });
  await presenter.latestWhere(
    "people",
    "the tile is there",
    (m) => m.displays?.[0].tile === "2x2:0,1",
  );
  await until("the cues go round", () =>
    /1,(1,)*0/.test(
      presenter
        .all("state")
        .map(({ cue }) => cue)
        .join(),
    ),
  );

  assert.ok(server.output.stdout.includes(joinLink));
  for (const { child, stop } of [tile, server]) {
    const commandLine = readFileSync(`/proc/${child.pid}/cmdline`, "utf8");
    const { code, stdout, stderr } = await stop();
    assert.equal(code, 0);
    assert.ok(!(commandLine + stdout + stderr).includes(key));
  }
});
