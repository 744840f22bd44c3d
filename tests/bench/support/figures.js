// Summaries of samples, and the table that shows them.

/** The smallest sample that at least `share` of them do not exceed. */
export function percentile(samples, share) {
  if (samples.length === 0) throw new Error("there are no samples");
  return [...samples].sort((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

export const median = (samples) => percentile(samples, 0.5);

/** One row. `atMost` is its target, if it has one. */
export function figure(what, value, unit, atMost) {
  if (!Number.isFinite(value)) throw new Error(`${what}: measured ${value}`);
  return { what, value, unit, atMost };
}

const amount = (value, unit) =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 }) +
  (["", "x", "%"].includes(unit) ? unit : ` ${unit}`);

/** In Markdown, ready for docs/performance.md. */
export function formatTable(figures) {
  const head = ["Benchmark", "Figure", "Measured", "Target"];
  const rows = figures.map(({ name, what, value, unit, atMost }) => [
    name,
    what,
    amount(value, unit),
    atMost === undefined ? "" : `≤ ${amount(atMost, unit)}${value > atMost ? " **missed**" : ""}`,
  ]);
  const widths = head.map((_, i) => Math.max(...[head, ...rows].map((row) => row[i].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`)
    .join("\n");
}
