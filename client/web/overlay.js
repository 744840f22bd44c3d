// Shows what the core puts over the picture: texts, labels, the laser's dot and QR codes.

import { byId, textElement } from "./dom.js";

/** The ids of the elements, in the order of slot_t. */
const SLOTS = ["centre", "top", "notice", "hint", "help", "caption", "card-text"];
const QUIET_ZONE = 4;

/** @type {string[]} */
const shown = [];
let shownCode = "";

/** @param {string} id @param {string} text */
export function showText(id, text) {
  if (id !== "help") {
    byId(id).textContent = text;
    return;
  }
  const rows = text ? text.split("\n").map((line) => line.split("\t")) : [];
  const cells = rows.flatMap(([what, does]) => [textElement("dt", what), textElement("dd", does)]);
  byId(id).replaceChildren(...cells);
}

/** @param {import("./core.js").Core} core */
function updateCard(core) {
  const { code, width, isDark } = core.card();
  if (code === shownCode) return;
  shownCode = code;
  byId("card").hidden = !code;
  const canvas = /** @type {HTMLCanvasElement} */ (byId("qr"));
  canvas.width = canvas.height = width + 2 * QUIET_ZONE;
  const context = canvas.getContext("2d");
  for (let y = 0; y < width; y++) {
    for (let x = 0; x < width; x++)
      if (isDark(x, y)) context?.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
  }
}

/** Returns whether any has moved. @param {import("./core.js").Core} core */
function updateMarks(core) {
  const layer = byId("marks");
  const marks = core.marks();
  let moved = false;
  while (layer.children.length > marks.length) layer.lastChild?.remove();
  marks.forEach(({ x, y, text }, index) => {
    const child = layer.children[index] ?? layer.appendChild(textElement("span", ""));
    const mark = /** @type {HTMLElement} */ (child);
    const place = `${x} ${y} ${text}`;
    if (mark.dataset.place === place) return;
    Object.assign(mark, { textContent: text, className: text ? "label" : "laser" });
    Object.assign(mark.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    mark.dataset.place = place;
    moved = true;
  });
  return moved;
}

/** Returns whether anything is on the move.
 * @param {import("./core.js").Core} core @param {boolean} projected */
export function updateOverlay(core, projected) {
  SLOTS.forEach((id, slot) => {
    const text = core.text(slot, projected);
    if (text !== shown[slot]) showText(id, (shown[slot] = text));
  });
  updateCard(core);
  return updateMarks(core);
}
