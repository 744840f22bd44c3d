// What people wrote is only ever set as text, never as markup.

/** @param {string} tag @param {string} text */
export function textElement(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  element.dir = "auto";
  return element;
}

/** An element that index.html is known to have. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
