// What a phone downloads before it shows a large model, and how like the model that picture is.

import { launchChromium } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { download, findGeometry } from "./support/downloads.js";
import { figure } from "./support/figures.js";
import { cadModel, cloudModel, partsModel, scanModel, texturedModel } from "./support/models.js";
import { unlikeness, visitByPhone } from "./support/phone.js";
import { withScope } from "./support/scope.js";

const SLOW_SECONDS = 35; // longer than the server waits for a download that has stalled

async function measure(scope, browser, what, path) {
  const server = await startServer(scope, path);
  const { bytes, light, upgrade } = await visitByPhone(scope, browser, server);
  return [
    figure(`${what}: bytes before a picture`, bytes / 1e3, "kB", 1000),
    figure(`${what}: area unlike full detail`, 100 * unlikeness(light, await upgrade()), "%"),
  ];
}

export default async function (scope) {
  const scan = scanModel(1e6);
  const models = {
    "1M-triangle scan": scan,
    "Three 4096-pixel maps": texturedModel(5e5, 4096, 32),
    "4,000 parts": partsModel(4000),
    "Flat-shaded CAD": cadModel(20),
    "3M points": cloudModel(3e6),
  };
  // Nothing here is timed, so the slow download can run alongside.
  const [full] = await findGeometry(scope, await startServer(scope, scan));
  const slow = download(full, full.size / SLOW_SECONDS);

  const browser = await launchChromium();
  scope.after(() => browser.close());
  const figures = [];
  for (const [what, path] of Object.entries(models))
    figures.push(...(await withScope((visit) => measure(visit, browser, what, path))));
  const missing = 100 * (1 - (await slow));
  figures.push(figure(`Missing from a download that takes ${SLOW_SECONDS} s`, missing, "%", 0));
  return figures;
}
