// A hall that joins at once: what it holds up, and whether it costs more late in a lecture.

import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../support/programs.js";
import { present } from "../support/socket.js";
import { figure, median } from "./support/figures.js";
import { LIFETIME_S, startCrowd, startDrag, startInstrument } from "./support/instruments.js";
import { withScope } from "./support/scope.js";

const WATCHERS = 300;
const JOINERS = 300;
const ROUNDS = 3;
const QUIET_MS = 500;
const AFTERMATH_MS = 100; // for an update that was held up until the very end
const AGE = { rushes: 10, commandsEach: 5000 };
const COMMANDS_AT_ONCE = 100;

/** They stay until the scope ends. Gives rush.c's report. */
async function rush(scope, server) {
  const page = await (await fetch(server.join)).text();
  const files = [...page.matchAll(/(?:href|src)="([\w.]+)"/g)].map(([, name]) => name);
  return startInstrument(scope, "rush", server.join, JOINERS, LIFETIME_S, ...files).next();
}

/** What a presenter does in a lecture, over and over. */
function lectureCommand(i) {
  const on = i % 3 === 0;
  const commands = [
    { type: "drag", dx: 0.01, dy: 0.003, held: true },
    { type: "drag", held: false },
    { type: "key", code: "ArrowUp", down: true },
    { type: "key", code: "ArrowUp", down: false },
    { type: "set", name: "radius", value: 1 + (i % 7) },
    { type: "clock", time: i / 100, paused: on },
    { type: "select", node: on ? "box" : null },
    { type: "parent", node: "box", to: on ? "table" : null },
    { type: "cue", to: i % 3 },
    { type: "recall" },
  ];
  return commands[i % commands.length];
}

async function age(server) {
  for (let done = 0; done < AGE.rushes; done++) {
    await withScope((visit) => rush(visit, server));
    await withScope(async (visit) => {
      const presenter = await present(visit, server);
      for (let i = 1; i <= AGE.commandsEach; i++) {
        if (i % COMMANDS_AT_ONCE) presenter.send(lectureCommand(i));
        else await presenter.command(lectureCommand(i));
      }
    });
  }
}

async function sampleDelay(scope, server, crowd) {
  await startDrag(scope, server);
  const quiet = await crowd.during(() => sleep(QUIET_MS));
  let seconds;
  const busy = await crowd.during(async () => {
    ({ seconds } = await rush(scope, server));
    await sleep(AFTERMATH_MS);
  });
  if (quiet.updates === 0 || busy.updates === 0) throw new Error("the drag reached nobody");
  // A server too busy to read the drag shows in the gaps, and not in the delays.
  const added = Math.max(0, busy.worstDelay - quiet.worstDelay, busy.worstGap - quiet.worstGap);
  return { quiet: quiet.worstDelay, busy: busy.worstDelay, added, seconds };
}

/** With no drag, so that all the server does is owed to the joins. */
async function sampleCost(scope, server, crowd) {
  await sleep(AFTERMATH_MS); // for the server to see earlier viewers off
  let bytes;
  const { serverCpu } = await crowd.during(async () => ({ bytes } = await rush(scope, server)));
  return { cpu: serverCpu / JOINERS, bytes: bytes / JOINERS };
}

/** The cost comes second, so that a young server is not charged for first touching its memory. */
async function sample(scope, server) {
  const crowd = await startCrowd(scope, server, WATCHERS);
  return {
    ...(await withScope((visit) => sampleDelay(visit, server, crowd))),
    ...(await withScope((visit) => sampleCost(visit, server, crowd))),
  };
}

export default async function (scope) {
  const agedServer = await startServer(scope, "table");
  await age(agedServer);
  const [young, aged] = [[], []];
  while (aged.length < ROUNDS) {
    young.push(await withScope(async (round) => sample(round, await startServer(round, "table"))));
    aged.push(await withScope((round) => sample(round, agedServer)));
  }

  const all = [...young, ...aged];
  const worstMs = (key) => Math.max(...all.map((round) => round[key])) * 1e3;
  const usual = (rounds, key) => median(rounds.map((round) => round[key]));
  const growth = (key) => median(aged.map((round, i) => round[key] / young[i][key]));
  return [
    figure(`${WATCHERS} watching a drag: worst delay of an update`, worstMs("quiet"), "ms"),
    figure(`The same while ${JOINERS} more join at once`, worstMs("busy"), "ms"),
    figure("Most that the joins add to a delay or a gap", worstMs("added"), "ms", 20),
    figure(`Until all ${JOINERS} have joined`, usual(all, "seconds") * 1e3, "ms"),
    figure("Server CPU for a join, young", usual(young, "cpu") * 1e6, "µs"),
    figure("Server CPU for a join, aged against young", growth("cpu"), "x", 1.2),
    figure("Sent for a join, young", usual(young, "bytes") / 1e3, "kB"),
    figure("Sent for a join, aged against young", growth("bytes"), "x", 1.01),
  ];
}
