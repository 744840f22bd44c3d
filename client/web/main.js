// The page: a canvas, the core, and a frame loop.

import { loadCore } from "./core.js";
import { byId } from "./dom.js";
import { createHost, server } from "./host.js";
import { listenToInput } from "./input.js";
import { followFrame, showText, updateTexts } from "./overlay.js";
import { takeSeat } from "./seat.js";

/** More pixels than this to a CSS pixel cost a phone's battery, and show nobody anything. */
const MAX_PIXEL_RATIO = 2;

/** A still page stops asking for frames. It first waits out any lead or blend, and then only looks
 * now and then for a text that has expired. */
const SETTLING_MS = 400;
const RESTING_MS = 500;

const root = document.documentElement;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const query = new URLSearchParams(location.search);
const wall = ["tile", "bezel", "yaw"].map((name) => query.get(name));
const tiled = wall.some((setting) => setting !== null);
const projected = query.has("display") || tiled;
const alone = root.hasAttribute("data-exported");
const overlaid = query.get("overlay") !== "0";

/** Takes the presenter's key or pairing code out of the address bar, which may be on the projector.
 * The tab's history entry keeps the key, so a reload still presents, and a copied address does not. */
function takeSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const key = fragment.get("key") ?? /** @type {string | null} */ (history.state?.key ?? null);
  history.replaceState({ ...history.state, key }, "", location.pathname + location.search);
  return { key, pair: fragment.get("pair") };
}

/** @param {object} facts They outlast a reload. */
const remember = (facts) => history.replaceState({ ...history.state, ...facts }, "");

/** Only once for each version, in case something between keeps serving the old page.
 * @param {string | undefined} build The server's. */
function reloadIfOutdated(build) {
  if (!build || build === root.dataset.build || build === history.state?.reloadedFor) return;
  remember({ reloadedFor: build });
  location.reload();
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

/** How many of the canvas's pixels the page's own texts and buttons take, at its top and bottom. */
function margins() {
  const ratio = canvas.height / canvas.clientHeight;
  const [upper, lower] = [byId("upper"), byId("lower")];
  const top = upper.offsetTop + upper.offsetHeight;
  return /** @type {const} */ ([ratio * top, ratio * (canvas.clientHeight - lower.offsetTop)]);
}

/** Calls `frame` for every refresh while it returns true, and rarely otherwise. Returns a function
 * that rouses it. @param {() => boolean} frame */
function loop(frame) {
  let busyMs = 0;
  let resting = 0;
  function step() {
    resting = 0;
    if (frame()) busyMs = performance.now();
    if (performance.now() < busyMs + SETTLING_MS) requestAnimationFrame(step);
    else resting = setTimeout(step, RESTING_MS);
  }
  function rouse() {
    busyMs = performance.now();
    if (!resting) return;
    clearTimeout(resting);
    resting = 0;
    requestAnimationFrame(step);
  }
  requestAnimationFrame(step);
  return rouse;
}

/** @param {import("./core.js").Core} core @param {WebGL2RenderingContext} gl */
function animate(core, gl) {
  const updateSeat = takeSeat(core, alone);
  let damaged = true;
  let scene = 0;
  /** @type {import("./console.js").Console | null | undefined} Null while it loads. */
  let controls;

  function startGraphics() {
    const complaint = core.startGraphics();
    if (complaint && !gl.isContextLost())
      showText("fault", `This device cannot draw the scene: ${complaint}`);
    damaged = true;
    rouse();
  }
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // or the browser never restores it
    core.dropGraphics();
  });
  canvas.addEventListener("webglcontextrestored", startGraphics);

  // A hidden page gets no frames, and its state still changes. It is not live until it has drawn.
  function showState() {
    if (scene && root.dataset.state !== core.status()) root.dataset.state = core.status();
    if (core.key() && core.key() !== history.state?.key) remember({ key: core.key() });
  }

  async function loadConsole() {
    controls = null;
    const { createConsole } = await import("./console.js");
    controls = createConsole(core, alone);
    rouse();
  }

  function frame() {
    if (document.hidden && scene) return false;
    if (overlaid) updateTexts(core);
    if (overlaid && !projected) updateSeat();
    const resized = fitCanvas();
    const drawn = core.draw(canvas.width, canvas.height, ...margins(), damaged || resized);
    damaged = false;
    if (core.scene() !== scene) {
      const { title, name } = core.describe();
      document.title = `${title || name} - Scenecast`;
      canvas.setAttribute("aria-label", `The live scene: ${title || name}`);
      scene = core.scene();
      // A presenter's laptop may be mirrored to the projector.
      if (core.isPresenter() && matchMedia("(pointer: fine)").matches) core.wantDetail();
      if (core.isPresenter() || projected) core.loadExtras();
    }
    const detail = core.detailCost() > 0 ? "light" : "full";
    if (scene && root.dataset.detail !== detail) root.dataset.detail = detail;
    showState();
    if (!overlaid) return drawn;

    const marksMoved = followFrame(core, canvas);
    if (scene && !projected) {
      if (controls === undefined && (alone || core.isPresenter() || core.isDriving())) loadConsole();
      controls?.update(scene);
    }
    return drawn || marksMoved;
  }

  const rouse = loop(frame);
  new ResizeObserver(rouse).observe(canvas);
  core.watch(() => (showState(), reloadIfOutdated(core.latest("welcome").build), rouse()));
  startGraphics();
}

/** The core goes on trying: the link works again if the server returns to the same scene.
 * @param {number} status */
function showRefusal(status) {
  const text = { 404: "This link has ended.", 503: "Waiting for the presenter's server…" }[status] ?? "";
  if (!overlaid || text === byId("ended").textContent) return;
  root.classList.toggle("ended", text !== "");
  showText("ended", text);
  byId("rejoin").hidden = status !== 404 || projected;
}

async function start() {
  const secrets = takeSecrets();
  // A presenter's link pasted into this tab changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => location.reload());
  root.classList.toggle("projected", projected);
  if (!overlaid) showText("centre", "");

  const folder = alone ? (await import("./solo.js")).openFolder() : null;
  const socket = alone ? null : server.open();
  fitCanvas(); // first, so that the drawing buffer is made only once
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: true });
  if (!gl || !window.WebAssembly) {
    const missing = gl ? "WebAssembly" : "WebGL2";
    throw new Error(`This browser has no ${missing}, which the scene needs. Try a newer browser, \
or turn on its graphics acceleration.`);
  }
  const host = createHost(gl, folder ?? server, socket, () => core, showRefusal);
  /** @type {import("./core.js").Core} */
  const core = await loadCore(host).catch(() => {
    throw new Error("The viewer did not load. Check the network, then reload this page.");
  });
  if (tiled || alone) await core.loadExtras();
  const problem = tiled && core.setWall(wall);
  if (problem) throw new Error(`In this address, ${problem}.`);
  await folder?.begin(core);
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  core.start({ ...secrets, display: projected, bare: !overlaid, alone, calm });
  byId("card").onclick = () => {
    if (!core.isPresenter()) return;
    const pairing = "qr" in core.latest("pairing");
    core.command(pairing ? { type: "pair", on: false } : { type: "show", view: "join", on: false });
  };
  byId("rejoin").onclick = () => location.assign("../");
  listenToInput(canvas, core, projected);
  await null; // an open socket says hello now, and is answered while the shaders compile
  animate(core, gl);
}

start().catch((/** @type {Error} */ error) => {
  showText("centre", "");
  showText("fault", error.message);
});
