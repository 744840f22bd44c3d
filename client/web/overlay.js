// Shows what the core puts over the picture: texts, labels, lettering, the laser's dot and QR codes.

import { byId, textElement } from "./dom.js";

/** The ids of the elements, in the order of slot_t. */
const SLOTS = ["centre", "top", "notice", "hint", "help", "caption", "card-text"];
const QUIET_ZONE = 4;

/** @type {string[]} */
const shown = [];
let shownCode = "";
let shownPicture = "";
let shownLettering = "[]";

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

/** @param {import("./core.js").Core} core */
function updateLettering(core) {
  const json = core.lettering();
  if (json === shownLettering) return;
  shownLettering = json;
  const layer = byId("lettering");
  /** @type {[number, number, number, number, number, string][]} */
  const pieces = JSON.parse(json);
  while (layer.children.length > pieces.length) layer.lastChild?.remove();
  pieces.forEach(([x, y, textLength, size, color, text], index) => {
    const piece =
      layer.children[index] ?? layer.appendChild(document.createElementNS(layer.namespaceURI, "text"));
    const fill = `#${color.toString(16).padStart(8, "0")}`;
    const settings = { x, y, textLength, lengthAdjust: "spacingAndGlyphs", "font-size": size, fill };
    for (const [name, value] of Object.entries(settings))
      if (piece.getAttribute(name) !== String(value)) piece.setAttribute(name, String(value));
    if (piece.textContent !== text) piece.textContent = text;
  });
}

/** What the frame keeps clear of. @param {import("./core.js").Core} core */
export function updateTexts(core) {
  SLOTS.forEach((id, slot) => {
    const text = core.text(slot);
    if (text !== shown[slot]) showText(id, (shown[slot] = text));
  });
  updateCard(core);
}

/** Lays the layers that span a wall over the whole of it.
 * @param {import("./core.js").Core} core @param {HTMLCanvasElement} canvas */
function placeLayers(core, canvas) {
  const [width, height, x, y] = core.picture();
  const picture = [width, height, x, y, canvas.width, canvas.height].join();
  if (picture === shownPicture) return;
  shownPicture = picture;
  byId("lettering").setAttribute("viewBox", `0 0 ${width} ${height}`);
  const shares = { across: width / canvas.width, down: height / canvas.height };
  const place = { left: x / canvas.width, top: y / canvas.height };
  for (const [name, share] of Object.entries({ ...shares, ...place }))
    document.documentElement.style.setProperty(`--${name}`, String(share));
}

/** What follows the frame. Returns whether anything is on the move.
 * @param {import("./core.js").Core} core @param {HTMLCanvasElement} canvas */
export function followFrame(core, canvas) {
  placeLayers(core, canvas);
  updateLettering(core);
  return updateMarks(core);
}
