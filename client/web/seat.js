// The few buttons that someone watching has.

import { byId } from "./dom.js";

/** Returns a function that brings them up to date. @param {import("./core.js").Core} core
 * @param {boolean} alone In an exported folder. */
export function takeSeat(core, alone) {
  const [follow, hand, detail] = ["follow", "hand", "detail"].map(byId);
  const dialog = /** @type {HTMLDialogElement} */ (byId("ask"));
  const name = /** @type {HTMLInputElement} */ (byId("name"));
  let named = false;

  follow.onclick = core.follow;
  detail.onclick = core.wantDetail;
  hand.onclick = () => {
    if (named) core.raiseHand(core.handIsUp() ? null : name.value.trim());
    else dialog.showModal();
  };
  byId("ask-cancel").onclick = () => dialog.close();
  name.oninput = () => {
    const bytes = new TextEncoder().encode(name.value).length;
    name.setCustomValidity(bytes > 63 ? "Please use a shorter name." : "");
  };
  dialog.onsubmit = () => {
    named = true;
    core.raiseHand(name.value.trim());
  };

  /** @param {HTMLElement} button @param {string | false} text False hides it. */
  function label(button, text) {
    if (button.hidden !== !text) button.hidden = !text;
    if (text && button.textContent !== text) button.textContent = text;
  }
  return () => {
    const watching = core.status() === "live" && !core.isPresenter() && !core.isDriving() && !alone;
    const megabytes = core.wantsDetail() ? 0 : core.detailCost() / 1e6;
    label(
      follow,
      core.isRoaming() &&
        (alone || core.isPresenter() ? "Back to the recording" : "Back to presenter"),
    );
    label(hand, watching && (core.handIsUp() ? "Lower hand" : "Raise hand"));
    label(detail, megabytes > 0 && `Full detail (${Math.max(megabytes, 0.1).toFixed(1)} MB)`);
  };
}
