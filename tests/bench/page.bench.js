// What a browser with an empty cache downloads to show `table`, against minimal three.js pages.

import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, launchChromium, openPage } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { startThreeServer } from "./peers/three-server.js";
import { figure } from "./support/figures.js";
import { startProxy } from "./support/proxy.js";

const STRAGGLERS_MS = 2000; // for whatever is fetched after the first picture

export default async function (scope) {
  const server = await startServer(scope, "table");
  const proxy = await startProxy(scope, server);
  const browser = await launchChromium();
  scope.after(() => browser.close());
  await openPage(scope, browser, proxy.join, PHONE);
  await sleep(STRAGGLERS_MS);
  const kilobytes = proxy.all.down / 1e3;
  const threeKilobytes = async (name) => (await startThreeServer(scope, name)).bytes / 1e3;
  const viewer = await threeKilobytes("viewer");
  return [
    figure("Cold load of table, headers and socket included", kilobytes, "kB", 80),
    figure("three.js with orbit controls and a glTF loader, gzipped", viewer, "kB"),
    figure("Their ratio", kilobytes / viewer, "x", 0.5),
    figure("three.js drawing table, with no loader", await threeKilobytes("table"), "kB"),
  ];
}
