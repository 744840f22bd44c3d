// Runs the real programs. Whatever a test starts or makes ends with that test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "./wait.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const program = (name) => resolve(ROOT, process.env.BUILD ?? "build", name);

// The programs' own folders, so that no test touches the user's.
const home = mkdtempSync(join(tmpdir(), "scenecast-test-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
export const scratchFolder = () => mkdtempSync(join(home, "scratch-"));

/** `exited` gives {code, signal, stdout, stderr}; `output` has the last two so far. */
export function launch(t, command, args, { env, input, ...options } = {}) {
  const folders = { XDG_STATE_HOME: join(home, "state"), XDG_CACHE_HOME: join(home, "cache") };
  const child = spawn(command, args, { env: { ...process.env, ...folders, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const stream of Object.keys(output))
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  child.stdin.on("error", () => {}).end(input);
  const exited = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
  const stop = (signal = "SIGTERM") => (child.kill(signal), exited);
  t.after(() => stop("SIGKILL"));
  return { child, output, exited, stop };
}

/** Runs one of our programs to its end. */
export const run = (t, name, args, options) => launch(t, program(name), args, options).exited;

/** Serves on loopback. Give an earlier server's `port` and `stateFolder` to restart it. `runner`
 * is the command that starts it, such as another build. */
export async function startServer(t, scene, options = {}) {
  const { port = 0, stateFolder = scratchFolder(), args = [], env } = options;
  const [command, ...words] = options.runner ?? [program("scenecast")];
  const flags = ["--json", "--bind", "127.0.0.1", "--port", String(port), "--state", stateFolder];
  const server = launch(t, command, [...words, ...(scene ? [scene] : []), ...flags, ...args], {
    env,
  });
  await until("the server listens", () => {
    if (server.child.exitCode !== null) throw new Error(`it stopped: ${server.output.stderr}`);
    return server.output.stdout.includes("\n");
  });
  const links = JSON.parse(server.output.stdout);

  const post = (message, key = links.key) =>
    fetch(`${links.join}api/command`, {
      method: "POST",
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      body: typeof message === "string" ? message : JSON.stringify(message),
    });
  const state = async () => (await fetch(`${links.join}api/state`)).json();
  return {
    ...server,
    ...links,
    port: Number(new URL(links.join).port),
    stateFolder,
    post,
    state,
    /** Posts a message that must be accepted. */
    async command(message) {
      const response = await post(message);
      const text = await response.text();
      if (!response.ok) throw new Error(`${JSON.stringify(message)} was refused: ${text}`);
    },
    /** Waits for a state that passes the test, and returns it. */
    stateWhere: (what, test) =>
      until(what, async () => {
        const present = await state();
        return test(present) && present;
      }),
  };
}

/** A server whose clock stands at `time`. */
export async function startServerAt(t, scene, time) {
  const server = await startServer(t, scene);
  await server.command({ type: "clock", time, paused: true });
  return server;
}
