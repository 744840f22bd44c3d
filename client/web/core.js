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
 * @property {(index: number) => number} block Passes a block of an exported recording.
 */

/**
 * @typedef {object} Description
 * @property {string[]} lessons
 * @property {string} name
 * @property {string} title
 * @property {{channel: number, name: string, label: string, min: number, max: number}[]} params
 * @property {string[]} buttons
 * @property {{code: string, cap: string, label: string}[]} keys
 */

/** @typedef {Awaited<ReturnType<typeof loadCore>>} Core */

// json_type_t and viewer_status_t.
const JSON_TYPE = { null: 1, false: 2, true: 3, number: 4, string: 5, array: 6, object: 7 };
const STATUS = ["connecting", "live", "reconnecting"];

const RETRY_MS = 1000;

const now = () => performance.now() / 1000;

/** @param {unknown} value */
function jsonType(value) {
  if (Array.isArray(value)) return JSON_TYPE.array;
  const name = value === null || typeof value === "boolean" ? String(value) : typeof value;
  return JSON_TYPE[/** @type {keyof typeof JSON_TYPE} */ (name)];
}

/** Not streamed, because that needs a media type which not every host of an export gives.
 * @param {string} file @param {WebAssembly.Imports} imports */
async function loadModule(file, imports) {
  const bytes = await (await fetch(file)).arrayBuffer();
  return (await WebAssembly.instantiate(bytes, imports)).instance;
}

/** @param {Host} host */
export async function loadCore(host) {
  /** @type {WebAssembly.Exports} */
  let primary = {};
  /** @type {import("scenecast-wasm").Wasm} */
  const wasm = await new Promise((resolve, reject) => {
    /** The extras' functions are stand-ins until they load: see tools/split-wasm.sh.
     * @param {object} imports @param {(instance: WebAssembly.Instance) => void} ready */
    function instantiateWasm(imports, ready) {
      const placeholder = new Proxy({}, { get: () => reject });
      loadModule("viewer.wasm", { ...imports, placeholder })
        .then((instance) => ((primary = instance.exports), ready(instance)))
        .catch(reject);
      return {};
    }
    instantiate({ host, instantiateWasm }).then(resolve, reject);
  });
  /** @type {Promise<void> | undefined} */
  let extras;
  let hasExtras = false;
  const encoder = new TextEncoder();
  /** The last message of each type. @type {Map<string, Record<string, any>>} */
  const latest = new Map();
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

  async function fetchExtras() {
    while (!(await loadModule("extras.wasm", { primary }).catch(() => null)))
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    hasExtras = true;
    if (timer) tell("extras_loaded");
  }
  const loadExtras = () => (extras ??= fetchExtras());

  // A timer, because a hidden tab gets no animation frames and must still reconnect.
  function tick() {
    clearTimeout(timer);
    timer = setTimeout(tick, Math.ceil((wasm._web_tick(now()) - now()) * 1000));
    if (wasm._web_needs_extras()) loadExtras();
    afterTick();
  }

  /** Tells the core of an event. @param {string} name @param {(number | boolean)[]} values */
  function tell(name, ...values) {
    const result = wasm[`_web_${name}`](...values, now());
    tick();
    return result;
  }

  return {
    /** @param {{key: string | null, pair: string | null, display: boolean, bare: boolean,
     *   alone: boolean, calm: boolean}} options */
    start({ key, pair, display, bare, alone, calm }) {
      const [seed] = crypto.getRandomValues(new Uint32Array(1));
      const touch = matchMedia("(pointer: coarse)").matches;
      wasm._web_start(passText(key), passText(pair), display, bare, alone, calm, touch, seed);
      if (hasExtras) wasm._web_extras_loaded();
      tick();
    },
    /** @param {() => void} listener Called whenever anything may have changed. */
    watch: (listener) => void (afterTick = listener),
    /** Fetches the rarely used code before it is needed. */
    loadExtras,
    /** For solo.js, which calls its own part of the core. */
    bare: { wasm, passBytes, passJson, now },
    /** Returns what is wrong with them, or "". It needs the extras, and comes before start().
     * @param {(string | null)[]} settings The tile, bezel and yaw. */
    setWall: (settings) => wasm.UTF8ToString(wasm._web_set_wall(...settings.map(passText))),
    /** The whole picture's width and height, and the canvas's place in it, in its pixels. */
    picture: () => [0, 1, 2, 3].map((index) => wasm._web_picture(index)),
    playhead: () => wasm._web_playhead(now()),
    opened: () => tell("opened"),
    closed: () => tell("closed"),
    sleep: () => tell("sleep"),
    wake: () => tell("wake"),

    /** @param {string} text */
    receive(text) {
      const arrived = now();
      const message = JSON.parse(text);
      latest.set(message.type, message);
      wasm._web_receive(passJson(message, 0), arrived);
      tick();
    },

    /** For the console, which shows messages that the core has no use for. @param {string} type */
    latest: (type) => latest.get(type) ?? {},

    /** Sends a message now or never, and returns which. @param {object} message */
    command: (message) => Boolean(tell("command", passText(JSON.stringify(message)))),
    /** @param {boolean} on */
    setLaser: (on) => tell("set_laser", on),
    follow: () => tell("follow"),
    /** @param {string | null} name Null lowers it. */
    raiseHand: (name) => tell("raise_hand", passText(name)),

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

    /** A whole drag at once. @type {(dx: number, dy: number, chord: number) => boolean} */
    nudge: (...drag) => Boolean(tell("nudge", ...drag)),

    /** @type {(phase: number, id: number, x: number, y: number, chord: number) => void} */
    pointer: (...event) => void tell("pointer", ...event),

    /** Returns the graphics driver's complaint, or "". */
    startGraphics: () => wasm.UTF8ToString(wasm._web_start_graphics()),
    dropGraphics: () => wasm._web_drop_graphics(),

    /** Returns whether there was anything new to draw. Sizes are pixels: see screen_t.
     * @type {(width: number, height: number, top: number, bottom: number, forced: boolean) => boolean} */
    draw: (...screen) => Boolean(wasm._web_draw(...screen, now())),
    /** JSON, as web_lettering() describes. */
    lettering: () => (hasExtras ? wasm.UTF8ToString(wasm._web_lettering(now())) : "[]"),
    /** A number that changes with the scene: 0 before there is one. */
    scene: () => wasm._web_scene(),

    /** The QR code that fills the screen. Its `code` is "" if there is none. */
    card() {
      const card = wasm._web_card(now());
      return {
        code: wasm.UTF8ToString(wasm._web_card_code(card)),
        width: wasm._web_card_width(card),
        /** @param {number} x @param {number} y */
        isDark: (x, y) => wasm._web_card_is_dark(card, x, y),
      };
    },
    /** Labels, and the laser's dot, which has no text. */
    marks: () =>
      Array.from({ length: wasm._web_count_marks(now()) }, (_, index) => ({
        x: wasm._web_mark_place(index, false),
        y: wasm._web_mark_place(index, true),
        text: wasm.UTF8ToString(wasm._web_mark_text(index)),
      })),

    /** @param {number} slot */
    text: (slot) => wasm.UTF8ToString(wasm._web_text(slot, now())),
    /** The bytes that full detail would still cost. */
    detailCost: () => wasm._web_detail_cost(),
    wantsDetail: () => Boolean(wasm._web_wants_detail()),
    wantDetail: () => tell("want_detail"),
    toggleHelp: () => tell("toggle_help"),
    status: () => STATUS[wasm._web_status()],
    isPresenter: () => Boolean(wasm._web_is_presenter()),
    isDriving: () => Boolean(wasm._web_is_driving()),
    isRoaming: () => Boolean(wasm._web_is_roaming()),
    handIsUp: () => Boolean(wasm._web_hand_is_up()),
    hasLaser: () => Boolean(wasm._web_has_laser()),
    /** The presenter's, or "". */
    key: () => wasm.UTF8ToString(wasm._web_key()),
    /** @param {number} channel */
    value: (channel) => wasm._web_value(channel),
    /** @param {number} index */
    chooseLesson: (index) => wasm._web_choose_lesson(index),
    /** @returns {Description} */
    describe: () => JSON.parse(wasm.UTF8ToString(wasm._web_describe())),
  };
}
