// The swarm as one InstancedMesh, of `?count=` boxes. With `&usual` it is moved as three.js's own
// examples do it. Otherwise it is tuned for this scene: only the translations are written.

import {
  BoxGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  MeshLambertMaterial,
  Object3D,
} from "three";
import { animate, scene } from "./three-stage.js";
import { swarmX, swarmY, swarmZ } from "./world.js";

const query = new URLSearchParams(location.search);
const count = Number(query.get("count"));
const mesh = new InstancedMesh(new BoxGeometry(0.1, 0.1, 0.1), new MeshLambertMaterial(), count);
mesh.instanceMatrix.setUsage(DynamicDrawUsage);
mesh.castShadow = mesh.receiveShadow = true;
mesh.frustumCulled = false;
scene.add(mesh);

const model = new Object3D();
function moveAsUsual(t) {
  for (let i = 0; i < count; i++) {
    model.position.set(swarmX(i, t), swarmY(i, t), swarmZ(i, t));
    model.updateMatrix();
    mesh.setMatrixAt(i, model.matrix);
  }
}

function moveInPlace(t) {
  const matrices = mesh.instanceMatrix.array;
  for (let i = 0; i < count; i++) {
    matrices[16 * i + 12] = swarmX(i, t);
    matrices[16 * i + 13] = swarmY(i, t);
    matrices[16 * i + 14] = swarmZ(i, t);
  }
}

const move = query.has("usual") ? moveAsUsual : moveInPlace;
animate((t) => {
  move(t);
  mesh.instanceMatrix.needsUpdate = true;
});
