// The viewer core in WebAssembly, as an object. exports.c is the other side of this file.

import instantiate from "scenecast-wasm";

/**
 * What the core asks of the page: see client/core/host.h.
 * @typedef {object} Host
 * @property {() => void} connect
 * @property {() => void} disconnect
 * @property {(text: string) => void} send
 * @property {(asset: string) => void} fetch
 * @property {(asset: string) => void} forget
 * @property {(asset: string, format: number) => void} upload Fills the bound texture.
 */

/**
 * @typedef {object} Description
 * @property {string[]} lessons
 * @property {string} name
 * @property {string} title
 * @property {{channel: number, name: string, label: string, min: number, max: number}[]} params
 * @property {string[]} buttons
 */

/** @typedef {Awaited<ReturnType<typeof loadCore>>} Core */

// json_type_t and viewer_status_t.
const JSON_TYPE = { null: 1, false: 2, true: 3, number: 4, string: 5, array: 6, object: 7 };
const STATUS = ["connecting", "live", "reconnecting"];

const now = () => performance.now() / 1000;

/** @param {unknown} value */
function jsonType(value) {
  if (Array.isArray(value)) return JSON_TYPE.array;
  const name = value === null || typeof value === "boolean" ? String(value) : typeof value;
  return JSON_TYPE[/** @type {keyof typeof JSON_TYPE} */ (name)];
}

/** @param {Host} host */
export async function loadCore(host) {
  const wasm = await instantiate({ host, locateFile: () => "viewer.wasm" });
  const encoder = new TextEncoder();
  let timer = 0;
  let afterTick = () => {};

  /** Copies bytes, and a NUL, to memory that the core will free. @param {Uint8Array} bytes */
  function passBytes(bytes) {
    const pointer = wasm._malloc(bytes.length + 1);
    wasm.HEAPU8.set(bytes, pointer);
    wasm.HEAPU8[pointer + bytes.length] = 0;
    return pointer;
  }

  /** Anything but a string is NULL. @param {unknown} text */
  const passText = (text) => (typeof text === "string" ? passBytes(encoder.encode(text)) : 0);

  /** @param {unknown} value @param {number} container @param {string} [key] */
  function passJson(value, container, key) {
    const number = typeof value === "number" ? value : 0;
    const copy = wasm._json_add(container, jsonType(value), passText(key), number, passText(value));
    if (Array.isArray(value)) for (const item of value) passJson(item, copy);
    else if (value instanceof Object)
      for (const [name, member] of Object.entries(value)) passJson(member, copy, name);
    return copy;
  }

  // A timer, because a hidden tab gets no animation frames and must still reconnect.
  function tick() {
    clearTimeout(timer);
    timer = setTimeout(tick, Math.ceil((wasm._web_tick(now()) - now()) * 1000));
    afterTick();
  }

  /** Tells the core of an event. @param {string} name @param {(number | boolean)[]} values */
  function tell(name, ...values) {
    const result = wasm[`_web_${name}`](...values, now());
    tick();
    return result;
  }

  return {
    /** @param {string | null} key @param {boolean} display */
    start(key, display) {
      wasm._web_start(passText(key), display, crypto.getRandomValues(new Uint32Array(1))[0]);
      tick();
    },
    /** @param {() => void} listener Called whenever the status may have changed. */
    watch: (listener) => void (afterTick = listener),
    opened: () => tell("opened"),
    closed: () => tell("closed"),
    wake: () => tell("wake"),

    /** @param {string} text */
    receive(text) {
      const arrived = now();
      wasm._web_receive(passJson(JSON.parse(text), 0), arrived);
      tick();
    },

    /** @param {string} asset @param {number} received */
    fetching: (asset, received) => wasm._web_fetching(passText(asset), received),

    /** @param {string} asset @param {Uint8Array | null} bytes Null if the download failed. */
    fetched: (asset, bytes) =>
      tell("fetched", passText(asset), bytes ? passBytes(bytes) : 0, bytes?.length ?? 0),

    /**
     * Returns whether the input meant anything.
     * @param {number} kind @param {string} [name] @param {number} [amount] @param {number} [chord]
     */
    input: (kind, name = "", amount = 0, chord = 0) =>
      Boolean(tell("input", kind, passText(name), amount, chord)),

    /** @type {(phase: number, id: number, x: number, y: number, chord: number) => void} */
    pointer: (...event) => void tell("pointer", ...event),

    /** Returns the graphics driver's complaint, or "". */
    startGraphics: () => wasm.UTF8ToString(wasm._web_start_graphics()),
    dropGraphics: () => wasm._web_drop_graphics(),

    /** Returns a number that changes with the scene: 0 before there is one.
     * @param {number} width @param {number} height @param {boolean} forced */
    draw: (width, height, forced) => wasm._web_draw(width, height, forced, now()),

    /** @param {number} slot @param {boolean} projected */
    text: (slot, projected) => wasm.UTF8ToString(wasm._web_text(slot, projected, now())),
    /** The bytes that full detail would still cost. */
    detailCost: () => wasm._web_detail_cost(),
    wantsDetail: () => Boolean(wasm._web_wants_detail()),
    wantDetail: () => tell("want_detail"),
    toggleHelp: () => wasm._web_toggle_help(),
    status: () => STATUS[wasm._web_status()],
    isPresenter: () => Boolean(wasm._web_is_presenter()),
    /** @param {number} channel */
    value: (channel) => wasm._web_value(channel),
    /** @param {number} index */
    chooseLesson: (index) => wasm._web_choose_lesson(index),
    /** @returns {Description} */
    describe: () => JSON.parse(wasm.UTF8ToString(wasm._web_describe())),
  };
}
