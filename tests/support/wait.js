import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something truthy, and returns that. The limit only ends a hung test. */
export async function until(what, probe, limitMs = 30000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await sleep(10);
  }
}
