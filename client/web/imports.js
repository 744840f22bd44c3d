// Emscripten links this file into its glue: the functions that exports.c calls in the page.
// `Module.host` is the Host that core.js describes.

mergeInto(LibraryManager.library, {
  page_connect: function () {
    Module["host"].connect();
  },
  page_disconnect: function () {
    Module["host"].disconnect();
  },
  page_send: function (/** @type {number} */ _, /** @type {number} */ text) {
    Module["host"].send(UTF8ToString(text));
  },
  page_fetch: function (/** @type {number} */ _, /** @type {number} */ asset) {
    Module["host"].fetch(UTF8ToString(asset));
  },
  page_forget: function (/** @type {number} */ _, /** @type {number} */ asset) {
    Module["host"].forget(UTF8ToString(asset));
  },
  page_block: function (/** @type {number} */ _, /** @type {number} */ index) {
    return Module["host"].block(index);
  },
  /** @param {number} _ @param {number} asset @param {number} format */
  page_upload: function (_, asset, format) {
    Module["host"].upload(UTF8ToString(asset), format);
  },
});
