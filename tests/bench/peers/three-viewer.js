// A minimal three.js viewer of models, which is only weighed.

import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { animate, scene } from "./three-stage.js";

new GLTFLoader().load("model.glb", (model) => scene.add(model.scene));
animate(() => {});
