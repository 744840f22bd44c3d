// 100 kills at random moments of a busy lecture: how much is lost, and when every client is back.

import { setTimeout as sleep } from "node:timers/promises";
import { SMALL, launchChromium, openPage } from "../support/browser.js";
import { startServer } from "../support/programs.js";
import { CHANNEL, join, present } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";
import { figure, median } from "./support/figures.js";
import { startHall } from "./support/hall.js";
import { monotonicSeconds, startInstrument } from "./support/instruments.js";

const KILLS = 100;
const VIEWERS = 300;
const LIFETIME_S = 600;
/** Long enough for retries to reach their slowest, and for a browser to hold sockets back. */
const LONG_OUTAGE_MS = 30000;
const CUES = 500;

/** The presenter keeps setting `stamp` to the time, so whatever resumes tells its own age. */
const SCENE = {
  params: { stamp: { value: 0, min: 0, max: 1e9 } },
  nodes: [{ shape: "box" }],
  cues: Array.from({ length: CUES }, (_, i) => ({ caption: `Cue ${i}` })),
};

/** Goes on until the kill, and gives its time and what was last seen of the clock and the cues. */
async function lectureAndKill(scope, server, firstCue) {
  const presenter = await present(scope, server);
  const cuedS = [];
  const stamp = () => presenter.command({ type: "set", name: "stamp", value: monotonicSeconds() });
  for (const endS = monotonicSeconds() + 0.5 + Math.random(); monotonicSeconds() < endS;) {
    if (cuedS.length < CUES / KILLS && Math.random() < 0.1) {
      cuedS.push(monotonicSeconds());
      await presenter.command({ type: "cue", to: firstCue + cuedS.length - 1 });
    }
    await stamp();
  }
  const { time } = await server.state();
  const killedS = monotonicSeconds();
  await server.stop("SIGKILL");
  return { killedS, time, cuedS };
}

export default async function measure(scope) {
  const path = save("stamped.json", JSON.stringify(SCENE));
  let server = await startServer(scope, path);
  const hall = await startHall(scope, server, VIEWERS, { seconds: LIFETIME_S });
  const native = startInstrument(scope, "watch", server.join, LIFETIME_S);
  const browser = await launchChromium();
  scope.after(() => browser.close());
  const page = await openPage(scope, browser, `${server.join}?overlay=0`, SMALL);
  const pageLiveS = [];
  await page.exposeFunction("noteLive", () => pageLiveS.push(monotonicSeconds()));
  await page.evaluate(() => {
    const root = document.documentElement;
    const observer = new MutationObserver(() => root.dataset.state === "live" && window.noteLive());
    observer.observe(root, { attributeFilter: ["data-state"] });
  });
  await native.next();
  let { epoch } = await hall.allLive("the hall has joined");

  const [lost, back] = [[], []];
  for (let kill = 0; kill < KILLS; kill++) {
    const firstCue = (kill * CUES) / KILLS;
    const { killedS, time, cuedS } = await lectureAndKill(scope, server, firstCue);
    await sleep(kill === KILLS / 2 ? LONG_OUTAGE_MS : kill % 10 ? 0 : 3000 * Math.random());
    const [startS, { present: link }] = [monotonicSeconds(), server];
    server = await startServer(scope, path, { stateFolder: server.stateFolder });
    if (server.present !== link) throw new Error("the links have changed");

    const { courses, state } = await join(scope, server);
    const missedCueS = cuedS.find((_, i) => firstCue + i > (state.cue ?? -1)) ?? killedS;
    // A cue puts the stamp back to 0, until the next is set.
    const stampS = courses[CHANNEL.firstParam].value || (cuedS[state.cue - firstCue] ?? 0);
    lost.push(Math.max(killedS - stampS, time - courses[CHANNEL.time].value, killedS - missedCueS));

    const report = await hall.allLive("the hall is back", (r) => !r.epoch.includes(epoch[0]));
    epoch = report.epoch;
    const pageS = await until("the page is back", () => pageLiveS.find((atS) => atS > startS));
    back.push(Math.max(report.at, pageS, (await native.next()).shownAt) - startS);
  }
  return [
    figure(`State lost, worst of ${KILLS} kills`, Math.max(...lost), "s", 1),
    figure("From the command until every client is back, median", median(back), "s"),
    figure("The same, after 30 s down", back[KILLS / 2], "s", 2),
    figure("The same, worst", Math.max(...back), "s", 2),
  ];
}
