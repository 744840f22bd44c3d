// A long, busy lecture to a hall of which a tenth keeps stalling or reconnecting.

import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { program, startServer } from "../../support/programs.js";
import { present } from "../../support/socket.js";
import { startHall } from "./hall.js";
import { monotonicSeconds } from "./instruments.js";

const DRAG_INTERVAL_MS = 1000 / 60;

/** What the presenter does besides dragging, in turn. */
const ACTS = [
  { type: "key", code: "ArrowUp", down: true },
  { type: "key", code: "ArrowUp", down: false },
  { type: "cue", to: "next" },
  { type: "select", node: "box" },
  { type: "show", view: "tree" },
  { type: "parent", node: "box", to: "table" },
  { type: "cue", to: "next" },
  { type: "clock", do: "toggle" },
  { type: "lesson", name: "keys" },
  { type: "wheel", dy: 1 },
  { type: "lesson", name: "table" },
];

function usage(pid) {
  const [, kilobytes] = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
  return { bytes: kilobytes * 1024, descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

/**
 * Fails unless every viewer ends on the server's state, the server then counts exactly those, and
 * it stops cleanly and silently. Gives `samples` of its {bytes, descriptors}, one for each act, the
 * number of `mischiefs`, and the `settlingS` from the last command until everyone agreed.
 */
export async function soak(scope, { viewers, seconds, actS = 1, build = "scenecast" }) {
  const server = await startServer(scope, "table", { runner: [program(build)] });
  const hall = await startHall(scope, server, viewers, {
    unruly: viewers / 10,
    seconds: seconds + 120,
  });
  const presenter = await present(scope, server);
  presenter.ws.removeAllListeners("message"); // or they would all be kept
  const drag = { type: "drag", dx: 0.0011, dy: 0.0003 };
  const dragging = setInterval(() => presenter.send(drag), DRAG_INTERVAL_MS);
  scope.after(() => clearInterval(dragging));

  const samples = [];
  for (const endS = monotonicSeconds() + seconds; monotonicSeconds() < endS;) {
    await server.command(ACTS[samples.length % ACTS.length]);
    await sleep(1000 * actS);
    samples.push(usage(server.child.pid));
  }
  clearInterval(dragging);
  presenter.ws.close();
  await presenter.closed();

  await server.command({ type: "lesson", name: "table" });
  await server.command({ type: "cue", to: 1 }); // with no teaching view for each viewer to lay out
  await server.command({ type: "clock", paused: true });
  await server.command({ type: "set", name: "radius", value: 7.25 });
  hall.calm();
  const calmS = monotonicSeconds();
  const { at, mischiefs } = await hall.agreesWith(server);
  await server.stateWhere("no socket is left over", (state) => state.viewers === viewers);

  const { code, stderr } = await server.stop();
  if (code !== 0 || stderr) throw new Error(`the server ended with ${code}: ${stderr}`);
  return { samples, mischiefs, settlingS: at - calmS };
}
