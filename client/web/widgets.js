// The console's controls. Each keeps itself up to date through its `follow` function.

import { textElement } from "./dom.js";

/** @typedef {{element: HTMLElement, follow?: () => void}} Widget */

/** A pointer's press must not take the keyboard's focus, or the clicker's keys would go with it.
 * @param {string} text @param {string} [label] For a screen reader, where the text is a symbol. */
function plainButton(text, label) {
  const button = textElement("button", text);
  if (label) button.setAttribute("aria-label", (button.title = label));
  button.onmousedown = (event) => event.preventDefault();
  return button;
}

/** @param {string} text @param {() => void} action @param {string} [label] @returns {Widget} */
export function actionButton(text, action, label) {
  const element = plainButton(text, label);
  element.onclick = action;
  return { element };
}

/** @param {string} text @param {() => boolean} isOn @param {(on: boolean) => void} set
 * @returns {Widget} */
export function toggleButton(text, isOn, set) {
  const { element } = actionButton(text, () => set(!isOn()));
  function follow() {
    const pressed = String(isOn());
    if (element.getAttribute("aria-pressed") !== pressed)
      element.setAttribute("aria-pressed", pressed);
  }
  return { element, follow };
}

/** A button that is down for as long as a finger, the mouse or a key holds it.
 * @param {string} text @param {(down: boolean) => void} send
 * @param {string} [cap] The key that does the same. @returns {Widget} */
export function holdButton(text, send, cap) {
  const button = plainButton(text);
  if (cap) {
    const key = textElement("kbd", cap);
    key.setAttribute("aria-hidden", "true");
    button.prepend(key);
  }
  let down = false;
  /** @param {boolean} pressed */
  function press(pressed) {
    if (pressed !== down) send((down = pressed));
    button.classList.toggle("down", down);
  }
  button.onpointerdown = (event) => {
    button.setPointerCapture(event.pointerId);
    press(event.button === 0);
  };
  button.onpointerup = button.onpointercancel = button.onblur = () => press(false);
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
  // A phone that locks under a finger never reports it lifting.
  return { element: button, follow: () => document.hidden && press(false) };
}

/**
 * @param {string} label @param {() => [number, number]} ends
 * @param {() => number} value @param {(value: number) => void} set
 * @param {(value: number) => string} [describe] In place of the bare number. @returns {Widget}
 */
export function slider(label, ends, value, set, describe) {
  const readout = textElement("span", "");
  const range = Object.assign(document.createElement("input"), { type: "range" });
  range.setAttribute("aria-label", label);
  let touched = false;
  let shown = "";
  range.oninput = () => set(range.valueAsNumber);
  range.onpointerdown = () => (touched = true);
  range.onpointerup = range.onpointercancel = () => {
    touched = false;
    range.blur(); // so that the arrow keys go back to the scene
  };

  const element = document.createElement("label");
  element.className = "slider";
  element.append(textElement("span", label), readout, range);
  function follow() {
    if (document.hidden) touched = false;
    const [min, max] = ends();
    const decimals = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(max - min) - 0.5)));
    const text = value().toFixed(decimals);
    if (text === shown) return;
    shown = text;
    readout.textContent = describe?.(value()) ?? text;
    if (!touched) Object.assign(range, { min, max, step: 10 ** -decimals }, { value: text });
  }
  return { element, follow };
}

/** @param {string} tag @param {string} className @param {Widget[]} widgets @returns {Widget} */
export function group(tag, className, widgets) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...widgets.map((widget) => widget.element));
  return { element, follow: () => widgets.forEach((widget) => widget.follow?.()) };
}

/** @param {string} heading @param {Widget[]} widgets */
export const section = (heading, widgets) =>
  group("section", "", [{ element: textElement("h2", heading) }, ...widgets]);

/** Text that is only touched when it changes, so that a screen reader does not repeat it.
 * @param {string} tag @param {string} className @param {() => string} text @returns {Widget} */
export function liveText(tag, className, text) {
  const element = Object.assign(textElement(tag, ""), { className });
  const follow = () => element.textContent === text() || (element.textContent = text());
  return { element, follow };
}

/** Replaces an element's children. If one had the keyboard's focus, it passes to the new control of
 * the same name, or else to the top of the console.
 * @param {HTMLElement} element @param {HTMLElement[]} children */
function refill(element, children) {
  /** @param {Element} control */
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = element.querySelector(":focus");
  element.replaceChildren(...children);
  if (!focused) return;
  const controls = [...element.querySelectorAll("button, input, select")];
  const heir = controls.find((control) => nameOf(control) === nameOf(focused));
  if (heir instanceof HTMLElement) heir.focus();
  else element.closest("aside")?.querySelector("h1")?.focus();
}

/** Widgets that are made again whenever a key changes.
 * @param {string} className @param {() => unknown} key @param {() => Widget[]} make
 * @returns {Widget} */
export function remade(className, key, make) {
  const element = Object.assign(document.createElement("div"), { className });
  /** @type {Widget[]} */
  let widgets = [];
  /** @type {unknown} */
  let madeFor = element;
  function follow() {
    if (key() !== madeFor) {
      madeFor = key();
      widgets = make();
      const children = widgets.map((widget) => widget.element);
      refill(element, children);
    }
    widgets.forEach((widget) => widget.follow?.());
  }
  return { element, follow };
}
