// From the command to a server that answers, and from a link to a native viewer's first frame.

import { once } from "node:events";
import { watch } from "node:fs";
import { join } from "node:path";
import { NO_DISPLAY } from "../support/desktop.js";
import { launch, program, run, scratchFolder, startServer } from "../support/programs.js";
import { figure, medianOf, timed } from "./support/figures.js";
import { withScope } from "./support/scope.js";

const ROUNDS = 9;

/** The links are printed once the server has its scene and accepts connections. */
const listeningMs = (stateFolder) =>
  withScope(async (scope) => {
    const args = ["table", "--json", "--bind", "127.0.0.1", "--port", "0", "--state", stateFolder];
    const { ms, result: server } = await timed(async () => {
      const started = launch(scope, program("scenecast"), args);
      await Promise.race([once(started.child.stdout, "data"), started.exited]);
      return started;
    });
    const response = await fetch(`${JSON.parse(server.output.stdout).join}api/state`);
    if (!response.ok) throw new Error(`the new server answered ${response.status}`);
    await server.stop();
    return ms;
  });

/** A screenshot's file is created when its frame has been drawn and read back. */
async function firstFrameMs(scope, server, cache) {
  const folder = scratchFolder();
  const watcher = watch(folder);
  scope.after(() => watcher.close());
  const env = { ...NO_DISPLAY, XDG_CACHE_HOME: cache };
  const args = [server.join, "--screenshot", join(folder, "first.png")];
  const { ms, result } = await timed(async () => {
    const exited = run(scope, "scenecast-view", args, { env });
    await Promise.race([once(watcher, "change"), exited]);
    return { exited };
  });
  const { code, stderr } = await result.exited;
  if (code !== 0) throw new Error(stderr);
  return ms;
}

export default async function (scope) {
  const [kept, cache] = [scratchFolder(), scratchFolder()];
  const first = await medianOf(ROUNDS, () => listeningMs(scratchFolder()));
  await listeningMs(kept);
  const again = await medianOf(ROUNDS, () => listeningMs(kept));

  const server = await startServer(scope, "table");
  const cold = await medianOf(ROUNDS, () => firstFrameMs(scope, server, scratchFolder()));
  await firstFrameMs(scope, server, cache);
  const warm = await medianOf(ROUNDS, () => firstFrameMs(scope, server, cache));
  return [
    figure("Command to listening: first start", first, "ms", 30),
    figure("Command to listening: restart", again, "ms", 30),
    figure("Link to first native frame, 1280x720", warm, "ms", 300),
    figure("The same, with the driver's shader cache empty", cold, "ms", 300),
  ];
}
