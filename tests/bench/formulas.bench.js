// Compiling and evaluating 10,000 nodes with three trigonometric formulas each, and ten times that.

import { figure, median } from "./support/figures.js";
import { runInstrument } from "./support/instruments.js";
import { repeated, saveScene, writtenOut } from "./support/swarm.js";

const NODES = 10000;

/** Medians, in milliseconds. */
async function time(scope, scene) {
  const lines = await runInstrument(scope, "evaluate", saveScene(scene));
  const of = (step) => median(lines.flatMap((line) => line[step] ?? [])) * 1e3;
  return { compile: of("compile"), pose: of("pose"), place: of("place") };
}

async function measure(scope, style, makeScene) {
  const base = await time(scope, makeScene(NODES));
  const tenfold = await time(scope, makeScene(10 * NODES));
  const what = `${NODES.toLocaleString("en")} nodes ${style}`;
  return [
    figure(`${what}: compile`, base.compile, "ms", 50),
    figure(`${what}: evaluate a frame`, base.pose, "ms", 1.5),
    figure(`${what}: then fill its instances`, base.place, "ms"),
    figure(`Ten times the nodes ${style}: compile`, tenfold.compile / base.compile, "x", 12),
    figure(`Ten times the nodes ${style}: evaluate`, tenfold.pose / base.pose, "x", 12),
  ];
}

export default async (scope) => [
  ...(await measure(scope, "by repeat", repeated)),
  ...(await measure(scope, "written out", writtenOut)),
];
