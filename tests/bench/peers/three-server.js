// Serves a three.js page at its best: tree-shaken, minified, inside its page, and gzipped.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

function buildPage(name) {
  const source = fileURLToPath(new URL(`three-${name}.js`, import.meta.url));
  const flags = ["--bundle", "--minify", "--format=esm", "--legal-comments=none"];
  const script = execFileSync("esbuild", [source, ...flags], { maxBuffer: Infinity });
  const page = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="margin:0"><script type="module">${script}</script>`;
  return gzipSync(page, { level: 9 });
}

/** Gives the page's `address`, and its size in `bytes`. */
export async function startThreeServer(scope, name) {
  const page = buildPage(name);
  const headers = { "Content-Type": "text/html", "Content-Encoding": "gzip" };
  const server = createServer((_, response) => response.writeHead(200, headers).end(page));
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close());
  return { address: `http://127.0.0.1:${server.address().port}/`, bytes: page.length };
}
