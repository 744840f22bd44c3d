// Passes the keyboard, the mouse and fingers to the core.

import { CHORD, INPUT, POINTER } from "./enums.js";

/** How far one notch of a wheel scrolls, for each `deltaMode`: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** @param {MouseEvent} event */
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

  /** @param {WheelEvent} event */
  function scroll(event) {
    const notch = NOTCH[event.deltaMode];
    // With Shift, some systems turn the wheel sideways.
    const notches = (event.deltaY || (event.shiftKey ? event.deltaX : 0)) / notch;
    if (core.input(INPUT.wheel, "", notches, modifiers(event))) event.preventDefault();
  }
  canvas.addEventListener("wheel", scroll, { passive: false });
}

/** @param {import("./core.js").Core} core */
function listenToKeys(core) {
  /** The keys that went to the scene. @type {Set<string>} */
  const held = new Set();

  function letGo() {
    held.clear();
    core.input(INPUT.blur);
  }

  addEventListener("keydown", (event) => {
    // A control that has the keyboard's focus keeps the keys that work it, and a text field all.
    const target = /** @type {Element} */ (event.target);
    const typing = target.matches?.("dialog *, input:not([type])");
    const working = target !== document.body && /^(Arrow|Space|Enter|Tab|Home|End)/.test(event.code);
    const inControl = typing || working;
    if (event.ctrlKey || event.metaKey || inControl) return;
    if (!event.repeat && core.input(INPUT.key, event.code, 1)) held.add(event.code);
    // A clicker sends F5 to start a slide show, which here would reload the page.
    if (held.has(event.code) || (event.code === "F5" && core.isPresenter())) event.preventDefault();
    else if (event.key === "?" && !event.repeat) core.toggleHelp();
  });
  addEventListener("keyup", (event) => {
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

/** @param {HTMLCanvasElement} canvas @param {import("./core.js").Core} core */
export function listenToInput(canvas, core) {
  listenToPointers(canvas, core);
  listenToKeys(core);
  refuseDrops();
}
