// Passes the keyboard, the mouse and fingers to the core.

import { CHORD, INPUT, POINTER } from "./enums.js";

/** How far one notch of a wheel scrolls, for each `deltaMode`: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** For those with no pointer, an arrow key that the scene leaves free is a short drag.
 * @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ARROW_WIDTHS = 1 / 72;

/** @param {MouseEvent | KeyboardEvent} event */
const modifiers = (event) => (event.shiftKey ? CHORD.shift : 0) | (event.altKey ? CHORD.alt : 0);

/** @param {HTMLCanvasElement} canvas @param {import("./core.js").Core} core */
function listenToPointers(canvas, core) {
  /** @param {number} phase */
  const pass = (phase) => (/** @type {PointerEvent} */ event) => {
    const button = phase === POINTER.down ? event.button : 0;
    if (button > 2) return;
    if (phase === POINTER.down) canvas.setPointerCapture(event.pointerId);
    const width = canvas.clientWidth;
    const chord = button | modifiers(event);
    core.pointer(phase, event.pointerId, event.clientX / width, event.clientY / width, chord);
  };
  canvas.onpointerdown = pass(POINTER.down);
  canvas.onpointermove = pass(POINTER.move);
  canvas.onpointerup = pass(POINTER.up);
  canvas.onpointercancel = () => core.input(INPUT.blur);
  canvas.oncontextmenu = () => false; // a right-drag pans
  // Whatever touch-action says, Chromium takes a flick for a fling, and the next tap for its end.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  /** @param {WheelEvent} event */
  function scroll(event) {
    const notch = NOTCH[event.deltaMode];
    // With Shift, some systems turn the wheel sideways.
    const notches = (event.deltaY || (event.shiftKey ? event.deltaX : 0)) / notch;
    if (core.input(INPUT.wheel, "", notches, modifiers(event))) event.preventDefault();
  }
  canvas.addEventListener("wheel", scroll, { passive: false });
}

/** A control that has the keyboard's focus keeps the keys that work it, and a text field all but
 * a clicker's. @param {KeyboardEvent} event */
function isForControl({ target, code }) {
  if (!(target instanceof Element) || target.matches("body, h1")) return false;
  if (target.matches("dialog, dialog *")) return true;
  if (target.matches("input:not([type])")) return !code.startsWith("Page");
  return /^(Arrow|Space|(Numpad)?Enter|Tab|Home|End)/.test(code);
}

/** @param {import("./core.js").Core} core @param {boolean} projected */
function listenToKeys(core, projected) {
  /** The keys that went to the scene. @type {Set<string>} */
  const held = new Set();
  let nudging = "";

  function letGo() {
    held.clear();
    core.input(INPUT.blur);
  }

  /** @param {KeyboardEvent} event */
  function nudge(event) {
    const way = ARROWS[event.code];
    if (!way || event.altKey) return false; // with Alt, it goes back or forward a page
    // A key of the scene's that was let go for it, as on losing the focus, still repeats.
    if (event.repeat && event.code !== nudging) return false;
    nudging = event.code;
    return core.nudge(way[0] * ARROW_WIDTHS, way[1] * ARROW_WIDTHS, modifiers(event));
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    // A clicker sends F5 to start a slide show, which here would reload the page.
    if (event.code === "F5" && core.isPresenter()) event.preventDefault();
    if (isForControl(event)) return;
    if (!event.repeat && core.input(INPUT.key, event.code, 1)) held.add(event.code);
    if (held.has(event.code) || nudge(event)) event.preventDefault();
    else if (event.key === "?" && !event.repeat && !projected) core.toggleHelp();
  });
  addEventListener("keyup", (event) => {
    if (event.code === nudging) nudging = "";
    if (held.delete(event.code)) core.input(INPUT.key, event.code, 0);
    // macOS withholds other keys' releases while Meta is down.
    if (event.key === "Meta") letGo();
    // Alone, Alt opens Firefox's menu, and it is alone after an Alt-drag.
    if (event.key === "Alt" && core.isPresenter()) event.preventDefault();
  });
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", () => {
    held.clear();
    if (document.hidden) core.sleep();
    else core.wake();
  });
  if (document.hidden) core.sleep();
}

/** Or the browser leaves the scene for the file. The presenter's console overrules this. */
function refuseDrops() {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    if (event.dataTransfer) event.dataTransfer.dropEffect = "none";
  });
}

/** @param {HTMLCanvasElement} canvas @param {import("./core.js").Core} core
 * @param {boolean} projected */
export function listenToInput(canvas, core, projected) {
  listenToPointers(canvas, core);
  listenToKeys(core, projected);
  refuseDrops();
}
