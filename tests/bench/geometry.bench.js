// The size of full-detail geometry, against the same mesh as a gzipped plain GLB.

import { sizeAgainstGlb } from "./support/downloads.js";
import { figure } from "./support/figures.js";
import { normalsOf, scan, terrain } from "./support/surfaces.js";

const TRIANGLES = 1e6;

async function measure(scope, what, mesh) {
  const bare = await sizeAgainstGlb(scope, mesh);
  const shaded = await sizeAgainstGlb(scope, { ...mesh, normals: normalsOf(mesh) });
  return [
    figure(`Full detail against a gzipped GLB: ${what}`, shaded, "x", 0.5),
    figure("The same, where the GLB has no normals", bare, "x", 0.5),
  ];
}

export default async (scope) => [
  ...(await measure(scope, "scan", scan(TRIANGLES))),
  ...(await measure(scope, "even grid", terrain(TRIANGLES))),
];
