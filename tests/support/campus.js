// What a department has: a certificate authority, and nginx as docs/deploying.md sets it up.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { fakeClocks } from "./clocks.js";
import { ROOT, launch, scratchFolder } from "./programs.js";
import { until } from "./wait.js";

/** Valid for two days from `ageDays` ago. With no `issuer`, it is an authority's. */
export function certify(names, { issuer, ageDays = 0 } = {}) {
  const folder = scratchFolder();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const args = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
  args.push("-days", "2", "-subj", `/CN=${issuer ? "Server" : "Authority"}`);
  args.push("-out", cert, "-keyout", key, "-addext", `subjectAltName=${names}`);
  if (issuer)
    args.push("-CA", issuer.cert, "-CAkey", issuer.key, "-addext", "basicConstraints=CA:FALSE");
  const clocks = fakeClocks();
  clocks.shift({ wall: -86400 * ageDays });
  execFileSync("openssl", args, { env: { ...process.env, ...clocks.env }, stdio: "pipe" });
  return { cert, key, args: ["--cert", cert, "--cert-key", key] };
}

/** One that was free a moment ago, for a program that must be told its port. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export const listens = (host, port) =>
  new Promise((resolve) => {
    const socket = connect(port, host, () => (socket.destroy(), resolve(true)));
    socket.on("error", () => resolve(false));
  });

/** Serves /scenecast/ on `port`, from `upstream`'s. With `strips`, the prefix is not passed on. */
export async function startNginx(t, { port, upstream, strips, tls }) {
  const manual = readFileSync(join(ROOT, "docs/deploying.md"), "utf8");
  const location = /```nginx\n([^`]*)```/.exec(manual)[1];
  const folder = scratchFolder();
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
    events {}
    http {
      access_log off;
      ${buffers.map((name) => `${name}_temp_path ${name};`).join(" ")}
      server {
        listen 127.0.0.1:${port} ${tls ? "ssl http2" : ""};
        ${tls ? `ssl_certificate ${tls.cert}; ssl_certificate_key ${tls.key};` : ""}
        ${location.replace(":8080;", `:${upstream}${strips ? "/" : ""};`)}
      }
    }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = launch(t, "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env });
  await until("nginx listens", () => {
    if (nginx.child.exitCode !== null) throw new Error(`nginx stopped: ${nginx.output.stderr}`);
    return listens("127.0.0.1", port);
  });
}
