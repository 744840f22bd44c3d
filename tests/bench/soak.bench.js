// Ten minutes with 1,000 viewers, a tenth of them stalling or reconnecting.

import { figure } from "./support/figures.js";
import { soak } from "./support/soak.js";

const MINUTES = 10;

export default async function measure(scope) {
  const { samples, mischiefs, settlingS } = await soak(scope, {
    viewers: 1000,
    seconds: 60 * MINUTES,
  });
  const most = (field, minute) => {
    const [from, to] = [minute - 1, minute].map((edge) => (edge * samples.length) / MINUTES);
    return Math.max(...samples.slice(from, to).map((sample) => sample[field]));
  };
  const megabytes = (minute) => most("bytes", minute) / 1e6;
  return [
    ...[1, 2, 4, 6, 8, MINUTES].map((minute) =>
      figure(`Server's resident memory in minute ${minute}`, megabytes(minute), "MB"),
    ),
    figure("Its growth from minute 2 to the last", megabytes(MINUTES) - megabytes(2), "MB", 0.5),
    figure("Open descriptors in minute 2", most("descriptors", 2), ""),
    figure("Open descriptors in the last minute", most("descriptors", MINUTES), ""),
    figure("Stalls, resets and abandoned sockets", mischiefs, ""),
    figure("Until all show the last cue, which eases in for 1 s", settlingS, "s"),
  ];
}
