// From saving a scene file to a viewer's first evaluated frame of the new version.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, startServer } from "../support/programs.js";
import { figure } from "./support/figures.js";
import { LIFETIME_S, monotonicSeconds, startInstrument } from "./support/instruments.js";
import { saveScene, writtenOut } from "./support/swarm.js";

const SAVES = 10;
const PAUSE_MS = 250;

function saveInPlace(path, text) {
  writeFileSync(path, text);
}

function saveByRename(path, text) {
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}

async function slowestReloadMs(scope, scene) {
  const path = saveScene(scene);
  const server = await startServer(scope, path);
  const viewer = startInstrument(scope, "watch", server.join, LIFETIME_S);
  await viewer.next();

  let slowest = 0;
  for (let i = 0; i < SAVES; i++) {
    const marker = { shape: "sphere", position: [i, 0, 0] };
    const text = JSON.stringify({ ...scene, nodes: [...scene.nodes, marker] });
    await sleep(PAUSE_MS);
    const savedAt = monotonicSeconds();
    (i % 2 ? saveByRename : saveInPlace)(path, text);
    slowest = Math.max(slowest, (await viewer.next()).shownAt - savedAt);
  }
  return slowest * 1e3;
}

export default async function (scope) {
  const table = JSON.parse(readFileSync(join(ROOT, "scenes/table.json"), "utf8"));
  const small = await slowestReloadMs(scope, table);
  const large = await slowestReloadMs(scope, writtenOut(10000));
  return [
    figure(`Save to a viewer's new frame, worst of ${SAVES}: table`, small, "ms", 200),
    figure("The same: 10,000 nodes written out", large, "ms", 200),
  ];
}
