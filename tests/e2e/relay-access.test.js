// Logging in to NATS, keeping lecturers apart, and the manual's recipe for a public host.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { describe, it } from "node:test";
import { connect as connectSecurely } from "node:tls";
import { makeOperator } from "../support/nats-operator.js";
import { joinNats, startNats } from "../support/nats.js";
import { launch, program, ROOT, run, scratchFolder, startServer } from "../support/programs.js";
import { answersWith, freePort, startBehind, startRelay, statusOf } from "../support/relays.js";
import { CHANNEL, join } from "../support/socket.js";
import { save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const SECRET = "pa55:w@rd/of-the-day";
const USERS = `authorization { users: [{ user: graphics, password: "${SECRET}" },
  { user: "relay@host", password: "${SECRET}" }] }`;

const codeOf = (server) => new URL(server.join).pathname.slice(1, -1);
const says = (process, pattern) =>
  until(`it says ${pattern}`, () => pattern.test(process.output.stderr));

function assertKept(secret, ...processes) {
  for (const { child, output } of processes) {
    const shown = readFileSync(`/proc/${child.pid}/cmdline`) + output.stdout + output.stderr;
    assert.ok(!shown.includes(secret), shown);
  }
}

async function makeCertificate(t, folder = scratchFolder(), name = "127.0.0.1") {
  const [cert, key] = [`${folder}/fullchain.pem`, `${folder}/privkey.pem`];
  const names = name === "127.0.0.1" ? `DNS:${name},IP:${name}` : `DNS:${name}`;
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
    -subj /CN=${name} -addext subjectAltName=${names}`.split(/\s+/);
  const made = await launch(t, "openssl", [...args, "-out", cert, "-keyout", key]).exited;
  assert.equal(made.code, 0, made.stderr);
  return { cert, config: `tls { cert_file: "${cert}", key_file: "${key}", timeout: 30 }` };
}

/** Takes a command through a relay and back. */
async function serveThrough(t, nats, args, relayArgs = args) {
  const relay = await startRelay(t, nats, relayArgs);
  const server = await startBehind(t, "table", nats, relay, { args });
  await server.command({ type: "set", name: "radius", value: 7 });
  assert.equal((await server.state()).params.radius, 7);
  return [server, relay];
}

const loginFile = (text) => ["--nats-creds", save("login", text)];

/** Runs the manual's scripts, with /etc in a folder and every address on loopback. */
async function followRecipe(t) {
  const [etc, stubs] = [scratchFolder(), scratchFolder()];
  const [natsPort, port] = await Promise.all([freePort(), freePort()]);
  const moved = {
    "/etc/": `${etc}/`,
    "/usr/bin/scenecast": program("scenecast"),
    "https://relay.example.edu": `https://127.0.0.1:${port}`,
    "relay.example.edu:4222": `127.0.0.1:${natsPort}`,
    "0.0.0.0:4222": `127.0.0.1:${natsPort}`,
    "--port 443": `--port ${port} --bind 127.0.0.1 --json`,
  };
  function localise(text) {
    const known = new RegExp(Object.keys(moved).join("|"), "g");
    assert.doesNotMatch(text.replace(known, ""), /example|4222|443|0\.0\.0\.0|\/etc|\/usr/);
    return text.replace(known, (name) => moved[name]);
  }
  const manual = readFileSync(`${ROOT}/docs/deploying.md`, "utf8");
  const section = manual.split(/^## /m).find((text) => text.startsWith("A small public host\n"));
  const scripts = [...section.matchAll(/^```sh\n([^`]*)\n```/gm)];
  const [host, laptop] = scripts.map(([, text]) => localise(text));

  for (const folder of ["scenecast", "default"]) mkdirSync(`${etc}/${folder}`);
  const { cert } = await makeCertificate(t, `${etc}/scenecast`);
  const env = {
    PATH: dirname(program("scenecast")) + delimiter + process.env.PATH,
    SSL_CERT_FILE: cert,
  };
  const shell = (script) => launch(t, "sh", ["-ec", script], { env, cwd: `${etc}/scenecast` });
  const loginOf = (user) => readFileSync(`${etc}/scenecast/${user}.login`, "utf8").trim();
  const logins = new Set();
  for (let round = 0; round < 2; round++) {
    const { code, stderr } = await shell(`systemctl() { :; }; chgrp() { :; }\n${host}`).exited;
    assert.equal(code, 0, stderr);
    logins.add(loginOf("graphics"));
  }
  assert.equal(logins.size, 1, "running it again keeps the passwords");
  for (const file of ["nats-server.conf", "scenecast/relay.login", "scenecast/privkey.pem"])
    assert.equal(statSync(`${etc}/${file}`).mode & 0o007, 0);
  const config = readFileSync(`${etc}/nats-server.conf`, "utf8");
  const nats = await startNats(t, { config, port: natsPort });

  const unit = readFileSync(`${ROOT}/packaging/scenecast-relay.service`, "utf8");
  const settings = (name) =>
    [...unit.matchAll(new RegExp(`^${name}=(.*)`, "gm"))].map(([, value]) => localise(value));
  for (const [name, path] of settings("LoadCredential").map((value) => value.split(":")))
    copyFileSync(path, `${stubs}/${name}`);
  const variables = readFileSync(settings("EnvironmentFile")[0], "utf8").replace(/=(.*)/g, "='$1'");
  const relay = shell(`${variables}exec ${settings("ExecStart")[0].replaceAll("%d", stubs)}`);
  await until("the relay listens", () => relay.output.stdout);

  const ca = readFileSync(cert);
  return {
    relay,
    loginOf,
    async lecture(course, more = "") {
      const flags = `--port 0 --json --state ${scratchFolder()} ${more}`;
      const server = shell(`exec ${laptop.replace("graphics", course)} ${flags}`);
      await until("the server listens", () => server.output.stdout.includes("\n"));
      return { ...server, ...JSON.parse(server.output.stdout) };
    },
    visit: (server, hello) =>
      until("the relay has the room", () => join(t, server, hello, { ca }).catch(() => null)),
    logIn(user) {
      const secure = (socket) => connectSecurely({ socket, ca, host: "127.0.0.1" });
      return joinNats(t, nats, { user, pass: loginOf(user).split(":")[1] }, secure);
    },
  };
}

describe("access", { concurrency: 3 }, () => {
  it("the recipe serves two courses, and keeps each out of the other's rooms", async (t) => {
    const host = await followRecipe(t);
    const servers = await Promise.all([host.lecture("graphics"), host.lecture("anatomy")]);
    const [graphics] = servers;
    for (const server of servers) {
      assert.match(server.join, /^https:/);
      const viewer = await host.visit(server);
      const presenter = await host.visit(server, { key: server.key });
      presenter.send({ type: "set", name: "radius", value: 7 });
      await viewer.courseWhere(CHANNEL.firstParam, "it follows", ({ value }) => value === 7);
    }
    for (const user of ["relay", "graphics", "anatomy"])
      assertKept(host.loginOf(user).split(":")[1], host.relay, ...servers);

    const viewer = await host.visit(graphics);
    const neighbour = await host.logIn("anatomy");
    const stem = `scenecast.graphics.${codeOf(graphics)}`;
    for (const subject of [`${stem}.news`, `${stem}.up`]) {
      await neighbour.subscribe(subject);
      await neighbour.publish(subject, { type: "bye", epoch: viewer.welcome.epoch });
    }
    for (const subject of [">", "scenecast.>", "scenecast.*.*.news"])
      await neighbour.subscribe(subject);
    assert.equal(neighbour.errors.filter((line) => /Permissions Violation/.test(line)).length, 7);
    await neighbour.subscribe("scenecast.anatomy.>");
    await until("it hears its own room", () => neighbour.heard.length > 4);
    assert.ok(neighbour.heard.every(({ subject }) => subject.startsWith("scenecast.anatomy.")));
    await viewer.now();

    await says(await host.lecture("anatomy", "--nats-space graphics"), /into the space graphics/);
  });

  it("a code that is announced from another space is ignored", async (t) => {
    const nats = await startNats(t);
    const other = await joinNats(t, nats);
    await other.subscribe("scenecast.*.*.to.*");
    await other.subscribe("scenecast.anatomy.*.up");
    const [server, relay] = await serveThrough(t, nats, ["--nats-space", "graphics"], []);
    const { subject, head } = await until("a snapshot is seen", () =>
      other.heard.find((message) => message.head.deed),
    );
    await server.stop();
    await answersWith(`${server.join}api/state`, 503);

    // Even the true server's own snapshot and deed are no good there.
    const asked = () => other.heard.filter((message) => message.subject.endsWith(".up"));
    await other.publish(subject.replace("graphics", "anatomy"), head);
    const beat = { type: "beat", epoch: head.epoch, seq: head.seq };
    await other.publish(`scenecast.anatomy.${codeOf(server)}.news`, beat);
    await until("the relay has heard", () => asked().length > 0);
    assert.equal((await server.post({ type: "revoke" })).status, 503);
    assert.deepEqual(asked().map((message) => message.head.type), ["sync"]);
    assert.equal(await statusOf(`http://127.0.0.1:${relay.port}/health`), 200);
  });

  it("a user and password name the space, in a file from any editor", async (t) => {
    const nats = await startNats(t, { config: USERS });
    const spy = await joinNats(t, nats, { user: "graphics", pass: SECRET });
    await spy.subscribe("scenecast.>");
    const logins = [`\ufeffgraphics:${SECRET} \r\n\r\n`, `relay@host:${SECRET}`].map(loginFile);
    assertKept(SECRET, ...(await serveThrough(t, nats, ...logins)));
    assert.match(spy.heard[0].subject, /^scenecast\.graphics\./);
  });

  it("a password in the URL is wiped from the arguments", async (t) => {
    const { url } = await startNats(t, { config: USERS });
    const both = await serveThrough(t, { url: url.replace("//", `//graphics:${SECRET}@`) }, []);
    assertKept("pa55", ...both);
    assertKept("of-the-day", ...both);
    for (const process of both) await says(process, /use --nats-creds/);
  });

  it("the terminal gives a projector's link that needs no relay", async (t) => {
    const { url } = await startNats(t);
    const flags = ["--bind", "127.0.0.1", "--port", "0", "--state", scratchFolder()];
    const relayed = ["--nats", url, "--public-url", "http://127.0.0.1:1"];
    const { output } = launch(t, program("scenecast"), [...flags, ...relayed]);
    const [, link] = await until("it listens", () => /Display: +(\S+)/.exec(output.stdout));
    assert.match(link, /\?display$/);
    assert.equal((await fetch(link)).status, 200);
  });

  it("a token logs in", async (t) => {
    const nats = await startNats(t, { config: 'authorization { token: "t0ken" }' });
    assertKept("t0ken", ...(await serveThrough(t, nats, loginFile("t0ken\n"))));
  });

  it("a .creds file logs in", async (t) => {
    const { config, credentials, seed } = makeOperator();
    const nats = await startNats(t, { config });
    assertKept(seed, ...(await serveThrough(t, nats, loginFile(credentials))));
  });

  it("wrong credentials are reported, and the scene is served all the same", async (t) => {
    const { url } = await startNats(t, { config: USERS });
    const args = ["--nats", url, ...loginFile("graphics:mistaken")];
    const server = await startServer(t, "table", { args });
    await says(server, /refuses the credentials/);
    await server.command({ type: "revoke" });
    assertKept("mistaken", server);
  });

  it("TLS needs a trusted certificate, for the right name", async (t) => {
    const own = await makeCertificate(t);
    const other = await makeCertificate(t, scratchFolder(), "hall.test");
    const [nats, misnamed, plain] = await Promise.all(
      [own, other, {}].map(({ config }) => startNats(t, { config })),
    );
    for (const process of await serveThrough(t, nats, ["--nats-ca", own.cert]))
      assert.equal((await process.stop()).code, 0);
    for (const [{ port }, args, complaint] of [
      [nats, [], /certificate is not trusted/],
      [nats, ["--nats-ca", other.cert], /certificate is not trusted/],
      [misnamed, ["--nats-ca", other.cert], /certificate is not trusted/],
      [plain, [], /does not offer TLS/],
    ]) {
      const relay = await startRelay(t, { url: `tls://127.0.0.1:${port}` }, args);
      await says(relay, complaint);
      assert.equal(await statusOf(`http://127.0.0.1:${relay.port}/health`), 503);
    }
  });

  it("bad flags and files are explained", async (t) => {
    const url = ["--nats", `nats://127.0.0.1:${await freePort()}`];
    const missing = `${scratchFolder()}/missing`;
    for (const [args, complaint] of [
      [["relay"], /--nats URL is missing/],
      [loginFile("t0ken"), /--nats URL is missing/],
      [["relay", "table", ...url], /relay takes no SCENE/],
      [["relay", ...url, "--cache", "0"], /--cache: expected 1 to/],
      [[...url, "--cache", "1"], /--cache does not apply to serving/],
      [["relay", ...url, "--nats-space", "graphics"], /does not apply to relay/],
      [["--nats", url[1].replace("nats://", "http://u:t0ken@")], /--nats: expected/],
      [["relay", "--nats", `${url[1]},`], /--nats: expected/],
      [["relay", "--nats", "nats://u:t0ken@"], /--nats: expected/],
      [["relay", "--nats", "nats://127.0.0.1:port"], /--nats: expected/],
      [["relay", ...url, "--nats-creds", missing], /--nats-creds: .*missing/],
      [[...url, ...loginFile("")], /expected one line/],
      [[...url, ...loginFile("graphics\nt0ken\n")], /expected one line/],
      [[...url, ...loginFile(Buffer.from("a:t0ken", "utf16le"))], /in UTF-8/],
      [[...url, ...loginFile("-----BEGIN NATS USER JWT-----\nt0ken\n")], /has no seed/],
      [[...url, "--nats-ca", missing], /--nats-ca: cannot read/],
      [["relay", ...url, "--nats-ca", save("ca.pem", "t0ken")], /--nats-ca: cannot read/],
      [[...url, "--nats-space", "a.b"], /--nats-space: expected/],
      [[...url, "--nats-space", "a".repeat(64)], /--nats-space: expected/],
      [[...url, ...loginFile("a.b:t0ken")], /--nats-space: .*user's name/],
    ]) {
      const place = ["--bind", "127.0.0.1", "--port", "0", "--state", scratchFolder()];
      const { code, stderr } = await run(t, "scenecast", [...args, ...place], { timeout: 30000 });
      assert.match(stderr, complaint);
      assert.ok(code > 0 && !stderr.includes("t0ken"), stderr);
    }
  });
});
