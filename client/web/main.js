// The page: a canvas, the core, and a frame loop.

import { loadCore } from "./core.js";
import { createHost } from "./host.js";
import { listenToInput } from "./input.js";
import { showText, updateOverlay } from "./overlay.js";

/** More pixels than this to a CSS pixel cost a phone's battery, and show nobody anything. */
const MAX_PIXEL_RATIO = 2;

const root = document.documentElement;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const query = new URLSearchParams(location.search);
const projected = query.has("display");
const overlaid = query.get("overlay") !== "0";

/** Takes the presenter's key out of the address bar, which may be on the projector. The tab's
 * history entry keeps it, so a reload still presents, and a copied address does not. */
function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) history.replaceState({ key }, "", location.pathname + location.search);
  return /** @type {string | null} */ (history.state?.key ?? null);
}

/** Returns whether the canvas's size has changed. */
function fitCanvas() {
  const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  const width = Math.max(1, Math.round(canvas.clientWidth * ratio));
  const height = Math.max(1, Math.round(canvas.clientHeight * ratio));
  if (width === canvas.width && height === canvas.height) return false;
  canvas.width = width;
  canvas.height = height;
  return true;
}

/** @param {import("./core.js").Core} core @param {WebGL2RenderingContext} gl
 * @param {string | null} key */
function animate(core, gl, key) {
  let damaged = true;
  let scene = 0;
  /** @type {import("./console.js").Console | null | undefined} Null while it loads. */
  let presenterConsole;

  function startGraphics() {
    const complaint = core.startGraphics();
    if (complaint && !gl.isContextLost())
      showText("fault", `This device cannot draw the scene: ${complaint}`);
    damaged = true;
  }
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // or the browser never restores it
    core.dropGraphics();
  });
  canvas.addEventListener("webglcontextrestored", startGraphics);

  // A hidden page gets no frames, and its state still changes. It is not live until it has drawn.
  function showState() {
    if (scene && root.dataset.state !== core.status()) root.dataset.state = core.status();
  }
  core.watch(showState);

  async function loadConsole() {
    presenterConsole = null;
    const { createConsole } = await import("./console.js");
    presenterConsole = createConsole(core, key ?? "");
  }

  function frame() {
    requestAnimationFrame(frame);
    const resized = fitCanvas();
    const drawn = core.draw(canvas.width, canvas.height, damaged || resized);
    damaged = false;
    if (drawn !== scene) {
      const { title, name } = core.describe();
      document.title = `${title || name} - Scenecast`;
      canvas.setAttribute("aria-label", `The live scene: ${title || name}`);
      scene = drawn;
    }
    const detail = core.detailCost() > 0 ? "light" : "full";
    if (scene && root.dataset.detail !== detail) root.dataset.detail = detail;
    showState();
    if (!overlaid) return;
    updateOverlay(core, projected);
    if (presenterConsole === undefined && core.isPresenter() && !projected) loadConsole();
    if (scene) presenterConsole?.update(scene);
  }
  startGraphics();
  frame();
}

async function start() {
  const key = takeKey();
  // A presenter's link pasted into this tab changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => location.reload());
  root.classList.toggle("projected", projected);
  if (!overlaid) showText("centre", "");

  const gl = canvas.getContext("webgl2", { alpha: false, antialias: true });
  if (!gl || !window.WebAssembly) {
    const missing = gl ? "WebAssembly" : "WebGL2";
    throw new Error(`This browser has no ${missing}, which the scene needs. Try a newer browser, \
or turn on its graphics acceleration.`);
  }
  /** @type {import("./core.js").Core} */
  const core = await loadCore(createHost(gl, () => core)).catch(() => {
    throw new Error("The viewer did not load. Check the network, then reload this page.");
  });
  core.start(key, projected);
  listenToInput(canvas, core);
  animate(core, gl, key);
}

start().catch((/** @type {Error} */ error) => {
  showText("centre", "");
  showText("fault", error.message);
});
