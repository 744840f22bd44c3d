// `table` as a minimal three.js page, for the browser. All that is left out favours three.js: it
// has no textures, text or socket, the cheapest lit material, and no check of its shaders.

import {
  AmbientLight,
  BoxGeometry,
  DirectionalLight,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

// The same pixels, antialiasing and shadow map as our own page. The canvas is sized first, so that
// its drawing buffer is made only once.
const canvas = document.body.appendChild(document.createElement("canvas"));
const ratio = Math.min(devicePixelRatio, 2);
canvas.width = innerWidth * ratio;
canvas.height = innerHeight * ratio;
canvas.style = "position: fixed; width: 100%; height: 100%";
const renderer = new WebGLRenderer({ canvas, antialias: true });
renderer.debug.checkShaderErrors = false;
renderer.shadowMap.enabled = true;
renderer.setClearColor(0x131720);

const sun = new DirectionalLight(0xffffff, 2.3);
sun.position.set(2, 20, 4);
sun.castShadow = true;
sun.shadow.mapSize.set(1024, 1024);
Object.assign(sun.shadow.camera, { left: -8, right: 8, bottom: -8, top: 8 });
const scene = new Scene().add(sun, new AmbientLight(0xffffff, 0.85));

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

// Our 40 degrees span the shorter side, and three.js wants the vertical angle.
const aspect = innerWidth / innerHeight;
const fov = (360 / Math.PI) * Math.atan(Math.tan(Math.PI / 9) / Math.min(aspect, 1));
const camera = new PerspectiveCamera(fov, aspect, 0.1, 100);
camera.position.set(5.52, 7.62, 11.84);
const controls = new OrbitControls(camera, canvas);
controls.target.set(0, 1.8, 0);
controls.update();

function draw(ms) {
  const angle = (Math.PI * ms) / 1000;
  box.position.set(4 * Math.cos(angle), 5, 4 * Math.sin(angle));
  renderer.render(scene, camera);
}
draw(0); // without waiting for a frame
renderer.setAnimationLoop(draw);
