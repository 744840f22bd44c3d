// A shorter soak of the server built with ASan and UBSan. Any report, or any leak, fails it.

import { figure } from "./support/figures.js";
import { soak } from "./support/soak.js";

export default async function measure(scope) {
  // Long enough for the server to hang up on abandoned sockets.
  const { mischiefs } = await soak(scope, {
    viewers: 1000,
    seconds: 100,
    build: "scenecast-sanitized",
  });
  return [figure("Stalls, resets and abandoned sockets in 100 s, with no report", mischiefs, "")];
}
