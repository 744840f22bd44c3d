// The presenter's controls: lessons, sliders and buttons. Only a presenter's page loads this.

import { acceptModels } from "./drop.js";
import { INPUT } from "./enums.js";
import { textElement } from "./overlay.js";

/** @typedef {import("./core.js").Core} Core */
/** @typedef {ReturnType<typeof createConsole>} Console */

/** @param {Core} core @param {import("./core.js").Description} description */
function lessonChooser(core, { lessons, name }) {
  const select = document.createElement("select");
  select.append(...lessons.map((lesson) => new Option(lesson, lesson, false, lesson === name)));
  // A dropped model is shown, but cannot be chosen again.
  if (!lessons.includes(name)) select.add(new Option(name, name, false, true));
  select.onchange = () => {
    core.chooseLesson(select.selectedIndex);
    select.blur();
  };
  const label = textElement("label", "Lesson");
  label.className = "lesson";
  label.append(select);
  return label;
}

/** @param {Core} core @param {import("./core.js").Description["params"][number]} param */
function slider(core, { channel, name, label, min, max }) {
  const decimals = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(max - min) - 0.5)));
  const readout = textElement("span", "");
  const range = Object.assign(document.createElement("input"), { type: "range", min, max });
  range.step = String(10 ** -decimals);
  range.setAttribute("aria-label", label);
  let touched = false;
  range.oninput = () => core.input(INPUT.set, name, range.valueAsNumber);
  range.onpointerdown = () => (touched = true);
  range.onpointerup = range.onpointercancel = () => {
    touched = false;
    range.blur(); // so that the arrow keys go back to the scene
  };

  const element = document.createElement("label");
  element.className = "slider";
  element.append(textElement("span", label), readout, range);
  function follow() {
    const text = core.value(channel).toFixed(decimals);
    if (text === readout.textContent) return;
    readout.textContent = text;
    if (!touched) range.value = text;
  }
  return { element, follow };
}

/** A button that is down for as long as a finger, the mouse or a key holds it.
 * @param {Core} core @param {string} name */
function holdButton(core, name) {
  const button = textElement("button", name);
  let down = false;
  /** @param {boolean} pressed */
  function press(pressed) {
    if (pressed !== down) core.input(INPUT.button, name, Number((down = pressed)));
    button.classList.toggle("down", down);
  }
  button.onpointerdown = (event) => {
    button.setPointerCapture(event.pointerId);
    press(event.button === 0);
  };
  button.onpointerup = button.onpointercancel = button.onblur = () => press(false);
  button.onmousedown = (event) => event.preventDefault();
  button.oncontextmenu = () => false;
  button.onkeydown = button.onkeyup = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    press(event.type === "keydown");
  };
  // A screen reader clicks with neither a pointer nor a key.
  button.onclick = (event) => {
    if (event.detail > 0) return;
    press(true);
    press(false);
  };
  return button;
}

/** @param {Core} core */
function helpButton(core) {
  const button = textElement("button", "?");
  button.className = "help";
  button.setAttribute("aria-label", "List the controls");
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = core.toggleHelp;
  return button;
}

/** @param {Core} core @param {string} key */
export function createConsole(core, key) {
  const styles = Object.assign(document.createElement("link"), { rel: "stylesheet" });
  styles.href = "console.css";
  const panel = document.createElement("aside");
  panel.setAttribute("aria-label", "Presenter's controls");
  styles.onload = () => document.body.append(panel);
  document.head.append(styles);

  const modelButton = acceptModels(key);
  let builtFor = 0;
  /** @type {ReturnType<typeof slider>[]} */
  let sliders = [];

  function build() {
    const description = core.describe();
    sliders = description.params.map((param) => slider(core, param));
    const heading = document.createElement("header");
    heading.append(lessonChooser(core, description), helpButton(core));
    const buttons = document.createElement("div");
    buttons.className = "buttons";
    buttons.append(...description.buttons.map((name) => holdButton(core, name)));
    panel.replaceChildren(heading, ...sliders.map(({ element }) => element), buttons, modelButton);
  }

  return {
    /** Call on every frame. @param {number} scene Changes with the scene. */
    update(scene) {
      if (scene !== builtFor) build();
      builtFor = scene;
      panel.inert = core.status() !== "live" || !core.isPresenter();
      for (const { follow } of sliders) follow();
    },
  };
}
