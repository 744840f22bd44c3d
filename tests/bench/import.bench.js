// From `scenecast FILE` to a picture of a million triangles, with and without a baked copy.

import { join } from "node:path";
import { run, scratchFolder, startServer } from "../support/programs.js";
import { figure, medianOf } from "./support/figures.js";
import { LIFETIME_S, monotonicSeconds, runInstrument } from "./support/instruments.js";
import { glb, obj, saveModel, stl } from "./support/model-files.js";
import { withScope } from "./support/scope.js";
import { normalsOf, scan } from "./support/surfaces.js";

const TRIANGLES = 1e6;
const CACHED_RUNS = 3;

async function firstFrame(scope, server) {
  const [{ shownAt }] = await runInstrument(scope, "load", server.join, LIFETIME_S);
  return shownAt;
}

async function screenshot(scope, server) {
  const args = [server.join, "--screenshot", join(scratchFolder(), "full.png")];
  const { code, stderr } = await run(scope, "scenecast-view", args);
  if (code !== 0) throw new Error(stderr);
  return monotonicSeconds();
}

/** `look` gives the time at which it saw a picture. */
const secondsUntil = (look, path, cache) =>
  withScope(async (scope) => {
    const start = monotonicSeconds();
    const server = await startServer(scope, path, { env: { XDG_CACHE_HOME: cache } });
    return (await look(scope, server)) - start;
  });

async function measure(format, bytes) {
  const path = saveModel(`scan.${format.toLowerCase()}`, bytes);
  const cache = scratchFolder();
  const cold = await secondsUntil(firstFrame, path, cache);
  const cached = await medianOf(CACHED_RUNS, () => secondsUntil(firstFrame, path, cache));
  const full = await secondsUntil(screenshot, path, scratchFolder());
  return [
    figure(`1M-triangle ${format}: command to first frame`, cold, "s", 3),
    figure(`1M-triangle ${format}: the same, cached`, cached, "s", 0.5),
    figure(`1M-triangle ${format}: command to full-detail screenshot`, full, "s"),
  ];
}

export default async function () {
  const mesh = scan(TRIANGLES);
  return [
    ...(await measure("STL", stl(mesh))),
    ...(await measure("OBJ", obj(mesh))),
    ...(await measure("GLB", glb([{ ...mesh, normals: normalsOf(mesh) }]))),
  ];
}
