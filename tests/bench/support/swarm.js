// Scenes of many boxes, each placed by three trigonometric formulas of time.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../support/programs.js";

const box = (position) => ({ shape: "box", scale: 0.1, position });

/** One node with `repeat`. */
export const repeated = (count) => ({
  nodes: [
    { repeat: count, ...box(["5*cos(t + 0.1*i)", "2*sin(2*t + 0.2*i)", "5*sin(3*t + 0.3*i)"]) },
  ],
});

/** Every node written out, with phases that differ so that no two formulas share a sine. */
export const writtenOut = (count) => ({
  nodes: Array.from({ length: count }, (_, i) =>
    box([`5*cos(t + ${i}.1)`, `2*sin(2*t + ${i}.2)`, `5*sin(3*t + ${i}.3)`]),
  ),
});

/** Named and spinning, on arms of 100 beads each: what reports and the teaching views work on. */
export const mobile = (count) => ({
  nodes: [
    {
      name: "arm",
      repeat: count / 100,
      rotation: ["7*i", "20*t + 137.5*i", 0],
      children: [
        {
          name: "bead",
          repeat: 99,
          shape: "sphere",
          scale: 0.1,
          position: ["0.05*j", "0.3*sin(t + 0.2*j)", 0],
        },
      ],
    },
  ],
});

/** Writes a scene into a folder of its own, and returns its path. */
export function saveScene(scene) {
  const path = join(scratchFolder(), "scene.json");
  writeFileSync(path, JSON.stringify(scene));
  return path;
}
