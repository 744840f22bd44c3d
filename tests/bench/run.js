// Runs the benchmarks, or those named in "name,name", and prints their figures as a table.
//
// A benchmark is a module NAME.bench.js in this folder. Its default export takes a scope, which
// stands where a test's context would, and returns figures (support/figures.js). The long ones
// run only when they are named.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { formatTable } from "./support/figures.js";
import { withScope } from "./support/scope.js";

const SUFFIX = ".bench.js";
const LONG = ["kills", "soak", "soak-sanitized"];
const known = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();
const chosen = process.argv[2]?.split(",") ?? known.filter((name) => !LONG.includes(name));
const unknown = chosen.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`there is no benchmark "${unknown}"; choose from ${known.join(",")}`);
  process.exit(2);
}

const figures = [];
for (const name of chosen) {
  console.error(`measuring ${name}`);
  try {
    const { default: measure } = await import(`./${name}${SUFFIX}`);
    figures.push(...(await withScope(measure)).map((figure) => ({ name, ...figure })));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(`\n${cpus()[0].model}, ${cpus().length} cores\n\n${formatTable(figures)}`);
