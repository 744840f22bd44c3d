// Moves the clocks of one program, and leaves the machine's alone.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratchFolder } from "./programs.js";

let library;

/** Start the program with `env`. `shift` sets how many seconds ahead each of its clocks is. */
export function fakeClocks() {
  if (!library) {
    library = join(scratchFolder(), "clocks.so");
    execFileSync("cc", ["-shared", "-fPIC", "-o", library, join(ROOT, "tests/support/clocks.c")]);
  }
  const path = join(scratchFolder(), "shifts");
  writeFileSync(path, Buffer.alloc(24));
  return {
    env: { LD_PRELOAD: library, CLOCK_SHIFTS: path },
    shift: ({ wall = 0, monotonic = 0, boot = 0 }) =>
      writeFileSync(path, BigInt64Array.from([wall, monotonic, boot], BigInt), { flag: "r+" }),
  };
}
