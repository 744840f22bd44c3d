// Shows the core's texts. They are always set as text, never as markup.

/** The ids of the elements, in the order of slot_t. */
const SLOTS = ["centre", "top", "notice", "hint", "help"];

/** @type {string[]} */
const shown = [];
let offered = 0;

/** @param {string} tag @param {string} text */
export function textElement(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/** @param {string} id @param {string} text */
export function showText(id, text) {
  const element = /** @type {HTMLElement} */ (document.getElementById(id));
  if (id !== "help") element.textContent = text;
  else {
    const rows = text ? text.split("\n").map((line) => line.split("\t")) : [];
    const cells = rows.flatMap(([what, does]) => [textElement("dt", what), textElement("dd", does)]);
    element.replaceChildren(...cells);
  }
}

/** @param {import("./core.js").Core} core @param {boolean} projected */
export function updateOverlay(core, projected) {
  SLOTS.forEach((id, slot) => {
    const text = core.text(slot, projected);
    if (text !== shown[slot]) showText(id, (shown[slot] = text));
  });

  const offer = /** @type {HTMLElement} */ (document.getElementById("detail"));
  const cost = core.wantsDetail() ? 0 : core.detailCost();
  if (cost === offered) return;
  offered = cost;
  offer.hidden = cost === 0;
  offer.textContent = `Full detail (${Math.max(cost / 1e6, 0.1).toFixed(1)} MB)`;
  offer.onclick = core.wantDetail;
}
