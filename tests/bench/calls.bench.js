// What else users call, on small and large scenes: `check`, api/state, picking and teaching views.

import { run, startServer } from "../support/programs.js";
import { figure, median, medianOf, timed } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";
import { cadModel, cloudModel, scanModel } from "./support/models.js";
import { withScope } from "./support/scope.js";
import { mobile, saveScene, writtenOut } from "./support/swarm.js";

const ROUNDS = 5;
const FRAMES = 15;
const PICKS = 40;
const FRAME_MS = 1000 / 60;
const VIEWS = ["matrices", "camera", "tree", "frustum", "path", "input", "wireframe", "normals"];

async function checkFigure(scope, name, scene) {
  async function check() {
    const { ms, result } = await timed(() => run(scope, "scenecast", ["check", scene]));
    if (result.code !== 0) throw new Error(result.stderr);
    return ms;
  }
  return figure(`check: ${name}`, await medianOf(ROUNDS, check), "ms");
}

async function stateFigure(name, server) {
  async function read() {
    const headers = { Authorization: `Bearer ${server.key}` };
    const response = await fetch(`${server.join}api/state`, { headers });
    if (!response.ok) throw new Error(`api/state answered ${response.status}`);
    await response.arrayBuffer();
  }
  const ms = await medianOf(ROUNDS, async () => (await timed(read)).ms);
  return figure(`api/state: ${name}`, ms, "ms");
}

async function pickFigure(scope, name, server) {
  const picks = (await runInstrument(scope, "present", server.present, PICKS, "pick")).filter(
    (line) => "pick" in line,
  );
  if (!picks.some(({ hit }) => hit)) throw new Error(`the laser never met ${name}`);
  return figure(`Picking: ${name}`, 1e3 * median(picks.map(({ pick }) => pick)), "ms", FRAME_MS);
}

/** The core's time for a frame with no view, and with the one that costs most. */
async function viewFigures(scope, name, server, node) {
  async function frameMs() {
    const lines = await runInstrument(scope, "present", server.present, FRAMES, "frame");
    return 1e3 * median(lines.map(({ frame }) => frame));
  }
  await server.command({ type: "select", node });
  const plain = await frameMs();
  const costs = [];
  for (const view of [...VIEWS, "freeze", "build"]) {
    await server.command({ type: "show", view, on: true });
    costs.push({ view, ms: await frameMs() });
    await server.command({ type: "show", view: "plain" });
  }
  const [{ view, ms }] = costs.sort((a, b) => b.ms - a.ms);
  return [
    figure(`The core's frame: ${name}`, plain, "ms", FRAME_MS),
    figure(`The same with the dearest teaching view, ${view}`, ms, "ms", FRAME_MS),
  ];
}

const measureScene = (name, scene, node) =>
  withScope(async (scope) => {
    const server = await startServer(scope, scene);
    return [
      await checkFigure(scope, name, scene),
      await stateFigure(name, server),
      await pickFigure(scope, name, server),
      ...(await viewFigures(scope, name, server, node)),
    ];
  });

const measureModel = (name, path) =>
  withScope(async (scope) => pickFigure(scope, name, await startServer(scope, path)));

export default async (scope) => [
  ...(await measureScene("table", "table", "box")),
  ...(await measureScene("200,000 named nodes", saveScene(mobile(200000)), "bead[700][50]")),
  await checkFigure(scope, "100,000 nodes written out", saveScene(writtenOut(100000))),
  await measureModel("1M-triangle scan", scanModel(1e6)),
  await measureModel("670,000 triangles of CAD", cadModel(20)),
  await measureModel("3M points", cloudModel(3e6)),
];
