// How far what a viewer sees is from the truth: the formulas at this instant, and the presenter's
// own camera. A sight is {time, hand, camera, nodes}.

import { swarmX, swarmY, swarmZ } from "../peers/world.js";
import { LIFETIME_S, monotonicSeconds, startInstrument } from "./instruments.js";

const SWARM_WIDTH = 10;
const CLOCK_PROBES = 200;

/** Scene time less monotonic time, from the tightest bound on each side. It owes nothing to the
 * viewer's own estimate. */
export async function sceneClockOffset(server) {
  let [least, most] = [-Infinity, Infinity];
  for (let i = 0; i < CLOCK_PROBES; i++) {
    const asked = monotonicSeconds();
    const response = await fetch(`${server.join}api/state`);
    const answered = monotonicSeconds();
    const { time } = await response.json();
    [least, most] = [Math.max(least, time - answered), Math.min(most, time - asked)];
  }
  return (least + most) / 2;
}

/** Starts programs/witness.c, and returns an array that fills with its sights. */
export async function startWitness(scope, server, offset) {
  const { next } = startInstrument(scope, "witness", server.present, server.join, LIFETIME_S);
  const sights = [];
  const keep = (sight) => sights.push({ ...sight, time: sight.at + offset });
  keep(await next());
  (async () => {
    for (;;) keep(await next());
  })().catch(() => {}); // its scope ends it
  return sights;
}

const rootMeanSquare = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0) / values.length);

const nodeErrors = ({ time, nodes }) =>
  nodes.map(([x, y, z], i) =>
    Math.hypot(x - swarmX(i, time), y - swarmY(i, time), z - swarmZ(i, time)),
  );

const turn = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;
const cameraError = ({ hand, camera }) => Math.hypot(...hand.map((to, i) => turn(camera[i], to)));

/** The nodes' as a percentage of the swarm's width, and the camera's in degrees. */
export const errorsOf = (sights) => ({
  nodeError: (100 * rootMeanSquare(sights.flatMap(nodeErrors))) / SWARM_WIDTH,
  cameraError: rootMeanSquare(sights.map(cameraError)),
});
