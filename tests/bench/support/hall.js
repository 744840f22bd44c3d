// A hall of viewer cores (programs/hall.c), and whether they show what the server has.

import { CHANNEL } from "../../support/socket.js";
import { until } from "../../support/wait.js";
import { LIFETIME_S, startInstrument } from "./instruments.js";

/** An api/state as the channels that docs/protocol.md lists. Its `size` is derived, so not one. */
const channelsOf = ({ time, speed, paused, camera, params }) => [
  ...[time, speed, Number(paused), camera.theta, camera.phi, camera.distance, ...camera.target],
  ...[camera.fov, Number(camera.projection === "orthographic"), null],
  ...Object.values(params),
];

/** Whether every live viewer in a report shows this state. A running clock is left out. */
export function shows(report, state) {
  const near = (range, value) => range?.every((end) => Math.abs(end - value) < 1e-6);
  const agrees = (value, i) =>
    value === null || (i === CHANNEL.time && !state.paused) || near(report.channels[i], value);
  return near(report.cue, (state.cue ?? -1) + 1) && channelsOf(state).every(agrees);
}

/** `link` has a `join`. `unruly` of the viewers misbehave, until `calm()`. */
export async function startHall(scope, link, viewers, { unruly, seconds = LIFETIME_S } = {}) {
  const args = [link.join, viewers, seconds, ...(unruly ? [unruly] : [])];
  const { child, next } = startInstrument(scope, "hall", ...args);
  await next();
  const report = () => (child.kill("SIGUSR1"), next());
  /** Waits for a report in which everyone is live, and which passes the test. */
  const allLive = (what, test = () => true) =>
    until(what, async () => {
      const latest = await report();
      return latest.live === viewers && (await test(latest)) && latest;
    });
  return {
    report,
    allLive,
    calm: () => child.kill("SIGUSR2"),
    agreesWith: (server) =>
      allLive("every viewer shows the server's state", async (latest) =>
        shows(latest, await server.state()),
      ),
  };
}
