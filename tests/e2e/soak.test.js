// A moment of the soak that `make bench ONLY=soak,soak-sanitized` runs in full.

import assert from "node:assert/strict";
import { test } from "node:test";
import { soak } from "../bench/support/soak.js";

test("a hall that stalls and reconnects ends on the server's state, and the sanitizers are silent", async (t) => {
  const options = { viewers: 200, seconds: 4, actS: 0.2, build: "scenecast-sanitized" };
  assert.ok((await soak(t, options)).mischiefs > 0);
});
