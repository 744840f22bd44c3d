// What the three.js pages share, for the browser. All that is left out favours three.js: they have
// no textures, text or socket, the cheapest lit material, and no check of their shaders.

import { AmbientLight, DirectionalLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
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
export const scene = new Scene().add(sun, new AmbientLight(0xffffff, 0.85));

// Our 40 degrees span the shorter side, and three.js wants the vertical angle.
const aspect = innerWidth / innerHeight;
const fov = (360 / Math.PI) * Math.atan(Math.tan(Math.PI / 9) / Math.min(aspect, 1));
const camera = new PerspectiveCamera(fov, aspect, 0.1, 100);
camera.position.set(5.52, 7.62, 11.84);
const controls = new OrbitControls(camera, canvas);
controls.target.set(0, 1.8, 0);
controls.update();

/** Draws at once, and then for every frame. `move` is given the time in seconds. */
export function animate(move) {
  function draw(ms) {
    move(ms / 1000);
    renderer.render(scene, camera);
  }
  draw(0);
  renderer.setAnimationLoop(draw);
}
