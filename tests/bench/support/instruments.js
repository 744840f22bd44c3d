// Runs the C programs in ../programs, each of which prints lines of JSON.

import { createInterface } from "node:readline";
import { launch, program } from "../../support/programs.js";

/** For programs that are stopped by their scope: this only ends one that was orphaned. */
export const LIFETIME_S = 180;

/** The clock that the programs' times are on. */
export const monotonicSeconds = () => Number(process.hrtime.bigint()) / 1e9;

const launchInstrument = (scope, name, args, input) =>
  launch(scope, program(`bench/${name}`), args.map(String), { input });

/** Runs a program to its end, and returns all that it printed. */
export async function runInstrument(scope, name, ...args) {
  const { code, stdout, stderr } = await launchInstrument(scope, name, args).exited;
  if (code !== 0) throw new Error(`${name} failed: ${stderr}`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Follows a program that has been launched. `next()` waits for its next line. */
export function follow(name, { child, exited }) {
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function next() {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${name} stopped: ${(await exited).stderr}`);
    return JSON.parse(value);
  }
  return { child, next };
}

export const startInstrument = (scope, name, ...args) =>
  follow(name, launchInstrument(scope, name, args));

/** A presenter drags at 60 Hz with the "left" or "right" button, until the scope ends. */
export async function startDrag(scope, server, button = "left") {
  await startInstrument(scope, "drag", server.present, LIFETIME_S, button).next();
}

/**
 * Joins audience viewers, and waits until their clocks have settled. `during(work)` then gives
 * crowd.c's report of the time that `work` took. A peer's `server` has the `seats` to take.
 */
export async function startCrowd(scope, server, viewers, manner = "probing") {
  const args = [server.join, viewers, server.child.pid, LIFETIME_S, manner];
  const crowd = follow("crowd", launchInstrument(scope, "crowd", args, server.seats?.join("\n")));
  const report = () => (crowd.child.kill("SIGUSR1"), crowd.next());
  await crowd.next();
  return {
    child: crowd.child,
    async during(work) {
      await report();
      await work();
      return report();
    },
  };
}

/** A crowd for a loop that only calls send(), as often and as much as a crowd's report says. */
export async function startBareCrowd(scope, viewers, { messages, bytes, seconds }) {
  const [frameBytes, hz] = [bytes / messages, messages / viewers / seconds];
  const { child, next } = startInstrument(scope, "bare", viewers, frameBytes, hz, LIFETIME_S);
  const join = `http://127.0.0.1:${(await next()).port}/BARELOOP/`;
  return startCrowd(scope, { child, join }, viewers, "mute");
}
