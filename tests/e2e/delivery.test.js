// Large models reach a phone small and recognisable, and a display compact.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { sizeAgainstGlb } from "../bench/support/downloads.js";
import { cadModel, cloudModel, partsModel, texturedModel } from "../bench/support/models.js";
import { unlikeness, visitByPhone } from "../bench/support/phone.js";
import { normalsOf, scan, terrain } from "../bench/support/surfaces.js";
import { launchChromium } from "../support/browser.js";
import { startServer } from "../support/programs.js";

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

// Each with the share of its area that may differ. A cloud's fine lines are ragged.
const MODELS = [
  ["a textured scan", () => texturedModel(2e5, 1024, 16), 0.02],
  ["CAD with thin plates", () => cadModel(20), 0.03],
  ["a thousand parts", () => partsModel(1000), 0.02],
  ["a cloud of points", () => cloudModel(2e6), 0.25],
];

for (const [what, save, allowed] of MODELS) {
  test(`a phone shows ${what} within a megabyte, and it looks like the model`, async (t) => {
    const { bytes, light, upgrade } = await visitByPhone(t, browser, await startServer(t, save()));
    assert.ok(bytes <= 1e6, `${bytes} bytes came before the picture`);
    const share = unlikeness(light, await upgrade());
    assert.ok(share > 0, "the light version is the full one, so this model tests nothing");
    assert.ok(share <= allowed, `${share} of the model differs`);
  });
}

for (const make of [scan, terrain]) {
  test(`a ${make.name} in full detail is at most half its gzipped GLB`, async (t) => {
    const mesh = make(1e5);
    const ratio = await sizeAgainstGlb(t, { ...mesh, normals: normalsOf(mesh) });
    assert.ok(ratio <= 0.5, `it is ${ratio} of it`);
  });
}
