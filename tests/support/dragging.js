// Drops files on a page or a native window, as from a file manager.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, launch, scratchFolder } from "./programs.js";

/** Through the browser's own handling of a drag, so that its default action happens too. */
export async function dropOnPage(page, ...files) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
}

let xdnd;

export async function dropOnWindow(t, desktop, window, ...files) {
  if (!xdnd) {
    xdnd = join(scratchFolder(), "xdnd");
    execFileSync("cc", ["-o", xdnd, join(ROOT, "tests/support/xdnd.c"), "-lX11"]);
  }
  const uris = files.map((file) => pathToFileURL(file).href);
  const options = { env: desktop.env, timeout: 30000 };
  const { code, stderr } = await launch(t, xdnd, [window.id, ...uris], options).exited;
  if (code !== 0) throw new Error(`the window did not take the drop: ${stderr}`);
}
