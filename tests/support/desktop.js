// A private X display with a window manager, and native viewers on it, worked as a person would.

import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { decodePicture, readPicture } from "./picture.js";
import { launch, program, run, scratchFolder } from "./programs.js";
import { until } from "./wait.js";

export const SCREEN = { width: 800, height: 600 };
export const WINDOW = { width: 400, height: 300 };

/** An environment in which a program can find no display. */
export const NO_DISPLAY = {
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
  XDG_RUNTIME_DIR: undefined,
  SDL_VIDEODRIVER: undefined,
};

// No frames, and none of the usual bindings, which would take Alt+drag.
const OPENBOX_CONFIG = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder></theme>
  <applications><application class="*"><decor>no</decor></application></applications>
  <keyboard><keybind key="W-F12"><action name="Close"/></keybind></keyboard>
  <mouse><context name="Root"><mousebind button="Middle" action="Press">
    <action name="Focus"/></mousebind></context></mouse>
</openbox_config>`;

/** What `scenecast-view --screenshot` saves with no display: by default, the scene alone. */
export async function screenshot(t, link, { width, height, overlay = false }) {
  const path = join(scratchFolder(), "scene.png");
  const args = [link, "--size", `${width}x${height}`, "--screenshot", path];
  if (!overlay) args.push("--no-overlay");
  const { code, stderr } = await run(t, "scenecast-view", args, { env: NO_DISPLAY });
  if (code !== 0) throw new Error(`there is no screenshot: ${stderr}`);
  return readPicture(path);
}

async function startDisplay(t, { width, height }) {
  // Before launch()'s own hook: a display that is killed outright leaves its socket behind.
  t.after(() => xvfb.stop());
  const screen = `${width}x${height}x24`;
  const flags = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", screen];
  const xvfb = launch(t, "Xvfb", flags);
  await until("the display is up", () => xvfb.output.stdout.includes("\n"));
  const env = { ...NO_DISPLAY, DISPLAY: `:${xvfb.output.stdout.trim()}` };

  const folder = scratchFolder();
  const [config, ready] = [join(folder, "rc.xml"), join(folder, "ready")];
  writeFileSync(config, OPENBOX_CONFIG);
  const startup = `touch "${ready}"`;
  launch(t, "openbox", ["--sm-disable", "--config-file", config, "--startup", startup], { env });
  await until("the window manager is up", () => existsSync(ready));
  return env;
}

export async function startDesktop(t, screen = SCREEN) {
  const env = await startDisplay(t, screen);
  async function tool(name, args) {
    const options = { env: { ...process.env, ...env }, encoding: "buffer", maxBuffer: Infinity };
    return (await promisify(execFile)(name, args.map(String), options)).stdout;
  }
  const xdotool = async (...args) => String(await tool("xdotool", args)).trim();

  /** Waits for a window that shows a scene. The scene needs a title, which is how that is told. */
  async function findWindow(...criteria) {
    const search = ["search", "--all", "--onlyvisible", ...criteria, "--name", " - Scenecast$"];
    const id = await until("a window shows the scene", () => xdotool(...search).catch(() => ""));
    const pointAt = (x, y) => ["mousemove", "--window", id, Math.round(x), Math.round(y)];
    return {
      id,
      title: () => xdotool("getwindowname", id),
      capture: async () =>
        decodePicture(await tool("import", ["-silent", "-window", id, "PNG24:-"])),
      focus: () => xdotool("windowactivate", "--sync", id),
      pointAt: (x, y) => xdotool(...pointAt(x, y)),
      /** Drags by so many pixels. `button` is X's: 1 is left, and 3 is right. */
      drag(dx, dy, { button = 1, modifier } = {}) {
        const [x, y] = [WINDOW.width / 2, WINDOW.height / 3];
        const moves = [...pointAt(x + dx / 2, y + dy / 2), ...pointAt(x + dx, y + dy)];
        const stroke = [...pointAt(x, y), "mousedown", button, ...moves, "mouseup", button];
        return xdotool(
          ...(modifier ? ["keydown", modifier, ...stroke, "keyup", modifier] : stroke),
        );
      },
    };
  }

  /** Starts a viewer, and waits until it shows the scene and has the keyboard. */
  async function openWindow(link, args = [], options = {}) {
    const flags = ["--size", `${WINDOW.width}x${WINDOW.height}`, ...args];
    const viewer = launch(t, program("scenecast-view"), [link, ...flags], { env, ...options });
    const window = await findWindow("--pid", viewer.child.pid);
    await window.focus();
    return { ...viewer, ...window };
  }

  return { env, xdotool, findWindow, openWindow };
}
