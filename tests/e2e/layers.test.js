// Holds the code to the order of folders in docs/architecture.md.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT } from "../support/programs.js";

const rows = readFileSync(`${ROOT}/docs/architecture.md`, "utf8").match(/^\| `[^|]*/gm);
const layers = rows.join("").match(/(common|server|client)\/\w+/g);

const filesUnder = (folder) =>
  readdirSync(`${ROOT}/${folder}`, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
const layerOf = (path) => path.split("/", 2).join("/");

test("a folder includes only those above it, from common or its own program", () => {
  const files = ["common", "server", "client"].flatMap(filesUnder);
  for (const file of files.filter((path) => path !== "server/main.c")) {
    const place = layers.indexOf(layerOf(file));
    assert.notEqual(place, -1, `${layerOf(file)} is not in the table`);
    const text = readFileSync(`${ROOT}/${file}`, "utf8");
    for (const [, header, top] of text.matchAll(/^#include "((\w+)\/.*)"/gm)) {
      const allowed = top === "common" || file.startsWith(top);
      assert.ok(allowed && layers.indexOf(layerOf(header)) <= place, `${file} includes ${header}`);
    }
  }
});
