// Runs the examples of docs/protocol.md.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import test from "node:test";
import { launch, program, ROOT, scratchFolder, startServer } from "../support/programs.js";
import { openSocket } from "../support/socket.js";
import { until } from "../support/wait.js";

const manual = readFileSync(`${ROOT}/docs/protocol.md`, "utf8");

function examples(language) {
  const blocks = [...manual.matchAll(new RegExp(`^\`\`\`${language}\n([^\`]*)\n\`\`\``, "gm"))];
  assert.ok(blocks.length > 0, `no ${language} examples`);
  return blocks.map(([, text]) => text);
}

/** Matches the whole of an example, in which … stands for anything. */
function pattern(example) {
  const literal = example.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("…", ".+")}$`);
}

/** Briefings keep no order with other messages, so each has a queue of its own. */
const queueOf = (text) => text.match(/^\{"type":"(cues|people)"/)?.[1];

const takeLike = (texts, example) =>
  until(`${example} arrives`, () => {
    const index = texts.findIndex((text) => queueOf(text) === queueOf(example));
    return index >= 0 && texts.splice(index, 1)[0];
  });

test("the shell example prints what the manual shows", async (t) => {
  const stateHome = scratchFolder();
  await startServer(t, "table", { stateFolder: `${stateHome}/scenecast` });
  const PATH = dirname(program("scenecast")) + delimiter + process.env.PATH;
  const env = { PATH, XDG_STATE_HOME: stateHome, no_proxy: "*" };
  const { stdout } = await launch(t, "sh", ["-ec", examples("sh")[0]], { env }).exited;
  assert.match(stdout, pattern(`{"ok":true}\n${examples("json")[0].replace(/\n */g, "")}`));
});

for (const [index, exchange] of examples("exchange").entries()) {
  test(`exchange ${index + 1} goes as the manual shows`, async (t) => {
    const server = await startServer(t, "table");
    const client = await openSocket(t, server);
    for (const line of exchange.split("\n")) {
      const text = line.slice(2);
      if (line.startsWith(">")) client.send(text.replace("KEY", server.key));
      else assert.match(await takeLike(client.texts, text), pattern(text));
    }
  });
}
