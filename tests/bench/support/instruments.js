// Runs the C programs in ../programs, each of which prints lines of JSON.

import { createInterface } from "node:readline";
import { launch, program } from "../../support/programs.js";

/** For programs that are stopped by their scope: this only ends one that was orphaned. */
export const LIFETIME_S = 180;

/** The clock that the programs' times are on. */
export const monotonicSeconds = () => Number(process.hrtime.bigint()) / 1e9;

const launchInstrument = (scope, name, args) =>
  launch(scope, program(`bench/${name}`), args.map(String));

/** Runs a program to its end, and returns all that it printed. */
export async function runInstrument(scope, name, ...args) {
  const { code, stdout, stderr } = await launchInstrument(scope, name, args).exited;
  if (code !== 0) throw new Error(`${name} failed: ${stderr}`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Starts a program. `next()` waits for its next line. */
export function startInstrument(scope, name, ...args) {
  const { child, exited } = launchInstrument(scope, name, args);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function next() {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${name} stopped: ${(await exited).stderr}`);
    return JSON.parse(value);
  }
  return { child, next };
}

/** A presenter drags at 60 Hz with the "left" or "right" button, until the scope ends. */
export async function startDrag(scope, server, button = "left") {
  await startInstrument(scope, "drag", server.present, LIFETIME_S, button).next();
}

/**
 * Joins audience viewers, and waits until their clocks have settled. `during(work)` then gives
 * crowd.c's report of the time that `work` took.
 */
export async function startCrowd(scope, server, viewers, manner = "probing") {
  const args = [server.join, viewers, server.child.pid, LIFETIME_S, manner];
  const crowd = startInstrument(scope, "crowd", ...args);
  const report = () => (crowd.child.kill("SIGUSR1"), crowd.next());
  await crowd.next();
  return {
    async during(work) {
      await report();
      await work();
      return report();
    },
  };
}
