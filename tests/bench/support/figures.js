// Summaries of samples, and the table that shows them.

/** The smallest sample that at least `share` of them do not exceed. */
export function percentile(samples, share) {
  if (samples.length === 0) throw new Error("there are no samples");
  return [...samples].sort((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

export const median = (samples) => percentile(samples, 0.5);

/** How long some work takes, in `ms`, and its `result`. */
export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** The median of what `measure` gives, one call after another. */
export async function medianOf(rounds, measure) {
  const samples = [];
  while (samples.length < rounds) samples.push(await measure());
  return median(samples);
}

/** One row. `atMost` is its target, if it has one. */
export function figure(what, value, unit, atMost) {
  if (!Number.isFinite(value)) throw new Error(`${what}: measured ${value}`);
  return { what, value, unit, atMost };
}

/** A row whose target is a floor. */
export const figureAtLeast = (what, value, unit, atLeast) => ({
  ...figure(what, value, unit),
  atLeast,
});

const amount = (value, unit) =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 }) +
  (["", "x", "%"].includes(unit) ? unit : ` ${unit}`);

function target({ value, unit, atMost, atLeast }) {
  const mark = value > atMost || value < atLeast ? " **missed**" : "";
  if (atMost !== undefined) return `≤ ${amount(atMost, unit)}${mark}`;
  return atLeast === undefined ? "" : `≥ ${amount(atLeast, unit)}${mark}`;
}

/** In Markdown, ready for docs/performance.md. */
export function formatTable(figures) {
  const head = ["Benchmark", "Figure", "Measured", "Target"];
  const rows = figures.map((row) => [row.name, row.what, amount(row.value, row.unit), target(row)]);
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`)
    .join("\n");
}
