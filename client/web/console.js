// The remote control: on a phone, under the thumb; on a laptop, beside the scene. It loads only for
// a presenter, or for a student who has been lent control and gets the scene's own part of it.

import { textElement } from "./dom.js";
import { acceptModels } from "./drop.js";
import { CHANNEL, INPUT } from "./enums.js";
import {
  actionButton,
  group,
  holdButton,
  liveText,
  remade,
  section,
  slider,
  toggleButton,
} from "./widgets.js";

/** @typedef {import("./core.js").Core} Core */
/** @typedef {import("./widgets.js").Widget} Widget */
/** @typedef {ReturnType<typeof createConsole>} Console */
/** @typedef {{id: number, name: string, hand: boolean}} Person */

/** @param {Core} core @param {string} text @param {object} message @param {string} [label] */
const commandButton = (core, text, message, label) =>
  actionButton(text, () => core.command(message), label);

/** @param {Core} core @returns {{speed: number, paused: boolean, duration: number} | undefined} */
const replayOf = (core) => core.latest("state").replay;

/** @param {Core} core @returns {Widget[]} */
function sceneControls(core) {
  const { params, buttons, keys } = core.describe();
  /** @type {(kind: number, name: string) => (down: boolean) => void} */
  const press = (kind, name) => (down) => core.input(kind, name, Number(down));
  const sliders = params.map(({ channel, name, label, min, max }) =>
    slider(
      label,
      () => [min, max],
      () => core.value(channel),
      (value) => core.input(INPUT.set, name, value),
    ),
  );
  const named = buttons.map((name) => holdButton(name, press(INPUT.button, name)));
  const caps = keys.map(({ code, cap, label }) =>
    holdButton(label || cap, press(INPUT.key, code), label && cap),
  );
  return [...sliders, group("div", "buttons", [...named, ...caps])];
}

/** @param {Core} core @returns {Widget} */
function lessonChooser(core) {
  const { lessons, name } = core.describe();
  const select = document.createElement("select");
  select.append(...lessons.map((lesson) => new Option(lesson, lesson, false, lesson === name)));
  // A dropped model is shown, but cannot be chosen again.
  if (!lessons.includes(name)) select.add(new Option(name, name, false, true));
  select.setAttribute("aria-label", "Lesson");
  let pointed = false;
  select.onpointerdown = () => void (pointed = true);
  select.onkeydown = () => void (pointed = false);
  select.onchange = () => {
    core.chooseLesson(select.selectedIndex);
    if (pointed) select.blur(); // so that the arrow keys go back to the scene
  };
  const element = Object.assign(textElement("label", "Lesson"), { className: "lesson" });
  element.append(select);
  return { element };
}

/** Where the lecture is, with the notes that nobody else is sent. @param {Core} core */
function script(core) {
  /** @returns {{caption: string, notes: string}[]} */
  const cues = () => core.latest("cues").cues ?? [];
  const index = () => core.latest("state").cue ?? -1;
  function place() {
    const next = cues()[index() + 1];
    const here = index() < 0 ? "Before the first cue" : `Cue ${index() + 1} of ${cues().length}`;
    if (cues().length === 0) return "No cues yet: save a view to add one.";
    return next?.caption ? `${here}. Next: ${next.caption}` : here;
  }
  const notes = liveText("p", "notes", () => cues()[index()]?.notes ?? "");
  notes.element.setAttribute("aria-live", "polite");
  return group("div", "script", [notes, liveText("p", "place", place)]);
}

/** @param {Core} core @param {Person} person */
function personRow(core, { id, name, hand }) {
  const who = name || "A student";
  const lend = commandButton(core, "Lend control", { type: "grant", id }, `Lend control to ${who}`);
  const text = document.createElement("span");
  text.append(textElement("bdi", who), hand ? " has a hand up" : "");
  return group("div", hand ? "row person hand" : "row person", [{ element: text }, lend]);
}

/** @param {Core} core @param {boolean} hands Those with a hand up, or the others. */
function people(core, hands) {
  const driver = () => core.latest("state").driver;
  const listed = () =>
    /** @type {Person[]} */ (core.latest("people").people ?? []).filter(
      ({ id, hand }) => hand === hands && id !== driver(),
    );
  const list = remade(
    "stack",
    () => JSON.stringify(listed()),
    () => listed().map((person) => personRow(core, person)),
  );
  if (hands) list.element.setAttribute("aria-live", "polite");
  return list;
}

/** @param {Core} core */
function handOver(core) {
  const state = () => core.latest("state");
  function make() {
    if (state().driver) return [commandButton(core, "Take control back", { type: "revoke" })];
    return state().restorable ? [commandButton(core, "Restore my view", { type: "restore" })] : [];
  }
  return remade("stack urgent", () => `${state().driver} ${state().restorable}`, make);
}

/** @param {Core} core @param {string} text @param {string} view
 * @param {string} member That a state has while it is on. */
const showButton = (core, text, view, member) =>
  toggleButton(
    text,
    () => member in core.latest("state"),
    (on) => core.command({ type: "show", view, on }),
  );

/** @param {Core} core */
function tools(core) {
  return group("div", "row", [
    toggleButton("Laser", core.hasLaser, core.setLaser),
    showButton(core, "Blank", "blank", "blank"),
    showButton(core, "Join code", "join", "qr"),
  ]);
}

/** @param {Core} core */
function displays(core) {
  /** @typedef {{tile: string | null, fps: number | null, rtt: number | null, error: number | null}} Display */
  /** @returns {Display[]} */
  const listed = () => core.latest("people").displays ?? [];
  /** @param {string} tag @param {(string | number | null)[]} cells */
  function row(tag, cells) {
    const element = document.createElement("tr");
    element.append(...cells.map((cell) => textElement(tag, String(cell ?? "–"))));
    return element;
  }
  function make() {
    if (listed().length === 0) return [];
    const table = document.createElement("table");
    const rows = listed().map(({ tile, fps, rtt, error }) => [tile ?? "Whole", fps, rtt, error]);
    rows.sort(([a], [b]) => String(a).localeCompare(String(b), "en", { numeric: true }));
    table.append(row("th", ["Tile", "Frames a second", "Round trip, ms", "Clock error, ms"]));
    table.append(...rows.map((cells) => row("td", cells)));
    return [{ element: table }];
  }
  return section("Displays", [
    remade("stack", () => JSON.stringify(listed()), make),
    showButton(core, "Test pattern", "pattern", "pattern"),
  ]);
}

/** The teaching views, and the node that they are about. @param {Core} core */
function mathematics(core) {
  const state = () => core.latest("state");
  const views = Object.entries({
    matrices: "Matrices",
    camera: "Camera matrices",
    tree: "Tree",
    frustum: "From outside",
    path: "Path",
    input: "Input",
    wireframe: "Wireframe",
    normals: "Normals",
  }).map(([view, text]) =>
    toggleButton(
      text,
      () => Boolean(state().views?.includes(view)),
      (on) => core.command({ type: "show", view, on }),
    ),
  );
  /** @param {string} text @param {string} step @param {string} label */
  const select = (text, step, label) => commandButton(core, text, { type: "select", step }, label);
  const ofNode = group("div", "buttons", [
    commandButton(core, "Select its parent", { type: "select", step: "parent" }),
    toggleButton(
      "Freeze",
      () => Object.hasOwn(state().frozen ?? {}, state().selected),
      (on) => core.command({ type: "freeze", on }),
    ),
    commandButton(core, "Build up a step", { type: "build", steps: "next" }),
    commandButton(core, "Another order", { type: "build", order: "next" }),
  ]);
  function follow() {
    ofNode.follow?.();
    for (const button of ofNode.element.children)
      button.toggleAttribute("disabled", !state().selected);
  }
  return section("Mathematics", [
    group("div", "buttons", views),
    group("div", "row", [
      select("◀", "previous", "Select the previous node"),
      liveText("span", "node", () => state().selected ?? "No node selected"),
      select("▶", "next", "Select the next node"),
    ]),
    { element: ofNode.element, follow },
    commandButton(core, "Plain scene", { type: "show", view: "plain" }),
  ]);
}

/** @param {Core} core */
function timeControls(core) {
  const MINUTE = 60;
  const time = () => (replayOf(core) ? core.playhead() : core.value(CHANNEL.time));
  const speed = () => replayOf(core)?.speed ?? core.value(CHANNEL.speed);
  /** @returns {[number, number]} */
  const ends = () => [
    Math.min(0, Math.floor(time() / MINUTE) * MINUTE),
    replayOf(core)?.duration ?? Math.max(1, Math.ceil(time() / MINUTE)) * MINUTE,
  ];
  /** @param {string} text @param {string} deed @param {string} [label] */
  const nudge = (text, deed, label) =>
    commandButton(core, text, { type: "clock", do: deed }, label);
  /** @param {number} value */
  const scrub = (value) => core.command({ type: "clock", time: value });
  /** @param {number} seconds */
  const minutes = (seconds) =>
    `${Math.floor(seconds / MINUTE)}:${String(Math.floor(seconds % MINUTE)).padStart(2, "0")}`;
  return section("Time", [
    replayOf(core)
      ? slider("Recording", ends, time, scrub, (at) => `${minutes(at)} of ${minutes(ends()[1])}`)
      : slider("Seconds", ends, time, scrub),
    group("div", "row", [
      nudge("Restart", "restart"),
      nudge("− Step", "back", "Step back"),
      nudge("+ Step", "forward", "Step forward"),
    ]),
    group("div", "row", [
      nudge("−", "slower", "Slower"),
      liveText("span", "speed", () => `${Number(Math.abs(speed()).toPrecision(3))}×`),
      nudge("+", "faster", "Faster"),
      toggleButton(
        "Reverse",
        () => speed() < 0,
        () => core.command({ type: "clock", do: "reverse" }),
      ),
    ]),
  ]);
}

/** @param {Core} core */
function audience(core) {
  const count = () => core.latest("people").audience ?? 0;
  return section("Audience", [
    liveText("p", "place", () =>
      count() === 1 ? "1 person is here" : `${count()} people are here`,
    ),
    group("div", "row", [
      commandButton(
        core,
        "Call back",
        { type: "recall" },
        "Call back everyone who is looking around",
      ),
      toggleButton(
        "Lock view",
        () => "locked" in core.latest("state"),
        (on) => core.command({ type: "lock", on }),
      ),
    ]),
    people(core, false),
  ]);
}

/** @param {Core} core */
function preparing(core) {
  const caption = Object.assign(document.createElement("input"), {
    placeholder: "Caption for a new cue",
    maxLength: 120,
    dir: "auto",
  });
  caption.setAttribute("aria-label", caption.placeholder);
  function save() {
    if (core.command({ type: "save", caption: caption.value })) caption.value = "";
    caption.blur();
  }
  caption.onkeydown = (event) => void (event.key === "Enter" && save());
  return section("Prepare", [
    { element: caption },
    group("div", "buttons", [
      actionButton("Save this view", save),
      commandButton(core, "Pair a phone", { type: "pair" }),
      { element: acceptModels(core.key()) },
      actionButton("List the controls", core.toggleHelp),
    ]),
  ]);
}

/** @param {Core} core */
function stepper(core) {
  const replay = replayOf(core);
  const paused = () => replayOf(core)?.paused ?? core.value(CHANNEL.paused) > 0;
  const pause = liveText("button", "", () => (paused() ? "Play" : "Pause"));
  pause.element.onclick = () =>
    core.command({ type: "clock", ...(replay ? { do: "toggle" } : { paused: !paused() }) });
  pause.element.onmousedown = (event) => event.preventDefault();
  return group("footer", replay ? "row even" : "row", [
    commandButton(core, replay ? "− 10 s" : "Back", { type: "cue", to: "previous" }),
    pause,
    commandButton(core, replay ? "+ 10 s" : "Next", { type: "cue", to: "next" }),
  ]);
}

/** Where a student is among an exported scene's cues. @param {Core} core */
function progress(core) {
  return liveText("p", "place", () => {
    const { cue, cues } = core.latest("state");
    if (cue !== undefined) return `Step ${cue + 1} of ${cues}`;
    return `Drag to look around${cues ? ", or press Next to begin" : ""}.`;
  });
}

/** @param {Core} core @param {boolean} alone In an exported folder. */
export function createConsole(core, alone) {
  let scene = 0;
  /** @param {() => Widget[]} make */
  const forEachScene = (make) => remade("stack", () => scene, make);
  const own = forEachScene(() => sceneControls(core));
  const presenter = core.isPresenter();
  function choose() {
    if (alone)
      return replayOf(core) ? [timeControls(core)] : [progress(core), own, timeControls(core)];
    if (!presenter) return [own];
    if (replayOf(core))
      return [
        timeControls(core),
        showButton(core, "Join code", "join", "qr"),
        audience(core),
        displays(core),
      ];
    return [
      script(core),
      tools(core),
      own,
      timeControls(core),
      mathematics(core),
      audience(core),
      displays(core),
      forEachScene(() => [lessonChooser(core)]),
      preparing(core),
    ];
  }
  const heading = Object.assign(textElement("h1", "Controls"), { tabIndex: -1 });
  const panel = group("aside", alone ? "alone" : "", [
    { element: heading },
    ...(presenter ? [group("div", "calls", [handOver(core), people(core, true)])] : []),
    group("div", "scroll stack", choose()),
    ...(presenter || alone ? [stepper(core)] : []),
  ]);
  panel.element.setAttribute("aria-label", "Controls");

  const styles = Object.assign(document.createElement("link"), { rel: "stylesheet" });
  styles.href = "console.css";
  styles.onload = () => document.body.append(panel.element);
  document.head.append(styles);
  document.addEventListener("visibilitychange", () => scene && panel.follow?.());

  return {
    /** Call on every frame. @param {number} shown Changes with the scene. */
    update(shown) {
      scene = shown;
      panel.follow?.();
      const empty = !presenter && !own.element.querySelector("input, button");
      panel.element.hidden = !alone && (empty || !(core.isPresenter() || core.isDriving()));
      panel.element.inert = core.status() !== "live";
    },
  };
}
