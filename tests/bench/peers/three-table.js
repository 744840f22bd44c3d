// `table` as a minimal three.js page.

import { BoxGeometry, Mesh, MeshLambertMaterial, PlaneGeometry } from "three";
import { animate, scene } from "./three-stage.js";

function add(geometry, color, ...position) {
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}
add(new PlaneGeometry(16, 16).rotateX(-Math.PI / 2), 0x8494ab, 0, 0, 0);
add(new BoxGeometry(5, 0.2, 3), 0xa9743f, 0, 2.35, 0);
const leg = new BoxGeometry(0.28, 2.25, 0.28);
for (const x of [-2.15, 2.15]) for (const z of [-1.15, 1.15]) add(leg, 0xa9743f, x, 1.125, z);
const box = add(new BoxGeometry(0.5, 0.5, 0.5), 0xc9a063, 0, 5, 0);

animate((t) => box.position.set(4 * Math.cos(Math.PI * t), 5, 4 * Math.sin(Math.PI * t)));
