// Shows a model that the presenter drops on the page or chooses: asks first, then sends it.

import { textElement } from "./dom.js";

const EXTENSIONS = ["glb", "gltf", "obj", "stl", "ply", "dae", "fbx", "3mf"];
const MAX_FILE_MB = 512;

/** @param {File} file */
const extensionOf = (file) => file.name.toLowerCase().replace(/.*\./, "");

/**
 * Resolves once the server has dealt with the file.
 * @param {string} url @param {File} file @param {string} key @param {AbortSignal} signal
 * @param {(sent: number) => void} progress
 */
function upload(url, file, key, signal, progress) {
  return new Promise((resolve, reject) => {
    // Not fetch(), which does not tell how far an upload has come.
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("Authorization", `Bearer ${key}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => progress(event.loaded);
    request.onloadend = () => {
      const why = request.response?.error ?? `${file.name} could not be sent to the server.`;
      if (request.status === 200) resolve(undefined);
      else reject(new Error(why));
    };
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

/** @param {File[]} files @returns {string} What is wrong with them, or "". */
function objection(files) {
  const large = files.find((file) => file.size > MAX_FILE_MB * 2 ** 20);
  if (large) return `${large.name} is larger than the limit of ${MAX_FILE_MB} MB.`;
  const models = files.filter((file) => EXTENSIONS.includes(extensionOf(file)));
  const kinds = EXTENSIONS.map((extension) => `.${extension}`).join(", ");
  return models.length === 1 ? "" : `Choose one model (${kinds}), with any files that it needs.`;
}

/** Returns a button that opens the file chooser. @param {string} key The presenter's. */
export function acceptModels(key) {
  const dialog = document.createElement("dialog");
  /** @type {AbortController | undefined} While files are being sent. */
  let sending;
  document.body.append(dialog);

  /** @param {string} heading @param {...Node} content */
  function say(heading, ...content) {
    dialog.setAttribute("aria-label", heading);
    dialog.replaceChildren(textElement("h2", heading), ...content);
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("button")?.focus();
  }

  /** @param {string} text @param {() => void} action */
  const button = (text, action) => Object.assign(textElement("button", text), { onclick: action });
  /** @param {string} why */
  const refuse = (why) =>
    say("The model was not shown", textElement("p", why), button("Close", () => dialog.close()));

  /** @param {File} model @param {File[]} companions @param {boolean} zUp
   * @param {AbortController} control */
  async function send(model, companions, zUp, control) {
    const files = [...companions, model];
    const bar = document.createElement("progress");
    bar.max = files.reduce((sum, file) => sum + file.size, 0) || 1;
    bar.value = 0;
    // The event comes late: if the dialog is open, it tells of an earlier closing.
    dialog.onclose = () => dialog.open || control.abort();
    const row = document.createElement("p");
    row.append(bar);
    const cancel = button("Cancel", () => dialog.close());
    say(`Sending ${model.name}…`, row, cancel);
    cancel.blur(); // or the Enter that began this, held a moment too long, would end it

    // Once the server has it all, it will show it: there is nothing left to cancel.
    function prepare() {
      dialog.onclose = null;
      say(`Preparing ${model.name}…`, document.createElement("progress"));
    }
    let done = 0;
    for (const file of files) {
      const route = file === model ? `model?${zUp ? "up=z&" : ""}` : "companion?";
      const url = `api/${route}name=${encodeURIComponent(file.name)}`;
      await upload(url, file, key, control.signal, (sent) => {
        bar.value = done + sent;
        if (file === model && sent >= model.size) prepare();
      });
      done += file.size;
    }
    dialog.close();
  }

  /** @param {File[]} files */
  function offer(files) {
    if (sending || files.length === 0) return;
    const model = files.find((file) => EXTENSIONS.includes(extensionOf(file)));
    if (!model || objection(files)) return refuse(objection(files));

    const zUp = Object.assign(document.createElement("input"), { type: "checkbox" });
    const axis = textElement("label", "Its z axis is up, as in most CAD and printing");
    axis.prepend(zUp);
    axis.hidden = !["obj", "stl", "ply", "3mf"].includes(extensionOf(model));
    const show = async () => {
      const control = (sending = new AbortController());
      const companions = files.filter((file) => file !== model);
      await send(model, companions, zUp.checked, control).catch((error) => {
        if (!control.signal.aborted) refuse(error.message);
      });
      sending = undefined;
      dialog.onclose = null;
    };
    const warning = textElement("p", "Everyone with the link will see it, and can keep a copy.");
    const choices = [button("Show it", show), button("Cancel", () => dialog.close())];
    say(`Show ${model.name}?`, warning, axis, ...choices);
  }

  addEventListener("dragover", (event) => {
    event.preventDefault();
    if (event.dataTransfer) event.dataTransfer.dropEffect = "copy";
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    offer([...(event.dataTransfer?.files ?? [])]);
  });
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  chooser.onchange = () => {
    offer([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  return button("Show a model…", () => chooser.click());
}
