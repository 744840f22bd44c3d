// HTTPS, nginx and IPv6, as docs/deploying.md describes them.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join as joinPath } from "node:path";
import { after, before, test } from "node:test";
import { SMALL, launchChromium, newPage, reachState } from "../support/browser.js";
import { certify, freePort, listens, startNginx } from "../support/campus.js";
import { NO_DISPLAY } from "../support/desktop.js";
import { box, obj } from "../support/models.js";
import { launch, run, scratchFolder, startServer } from "../support/programs.js";
import { join, openSocket } from "../support/socket.js";
import { save } from "../support/specimens.js";

const LOOPBACK = "IP:127.0.0.1,IP:::1,DNS:hall.test";
const NEEDS_IPV6 = {
  skip: !Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === "::1"),
};
const NGINX_USUAL_BYTES = 2 ** 20; // its limit on an upload
const SCENE = save("plain.json", '{"nodes":[{"name":"box","shape":"box"}]}');

const authority = certify("DNS:authority.test", { ageDays: 1 });
const sound = certify(LOOPBACK, { issuer: authority });
const trusting = { ca: readFileSync(authority.cert) };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** Gives the `status`, the `location` and the `body`, with the certificate verified. */
async function curl(t, url, ...args) {
  const flags = ["-sSg", "--noproxy", "*", "--cacert", authority.cert];
  const summary = ["-w", "\n%{http_code} %{redirect_url}"];
  const { stdout } = await launch(t, "curl", [...flags, ...summary, ...args, url]).exited;
  const [, body, status, location] = /^([^]*)\n(\d+) (.*)$/.exec(stdout);
  return { status: Number(status), location, body };
}

/** What the native viewer says of a link: nothing, if it gets a picture. */
async function complaintOf(t, link, ca = authority.cert) {
  const path = joinPath(scratchFolder(), "scene.png");
  const args = [link, "--size", "32x32", "--no-overlay", "--screenshot", path];
  if (ca && link.startsWith("https")) args.push("--ca", ca);
  const { code, stderr } = await run(t, "scenecast-view", args, { env: NO_DISPLAY });
  assert.deepEqual([code, existsSync(path)], stderr ? [1, false] : [0, true]);
  return stderr;
}

/** A page on which nothing may fail to load, or break the content policy. */
async function strictPage(t) {
  const page = await newPage(t, browser, { ...SMALL, ignoreHTTPSErrors: true });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.headers().referer && problems.push(request.url()));
  return { page, problems };
}

test("--cert serves HTTPS and WSS, to a browser, the native viewer and a script", async (t) => {
  const server = await startServer(t, SCENE, { args: sound.args });
  assert.match(server.join, /^https:\/\/127\.0\.0\.1:/);
  assert.equal((await join(t, server, { key: server.key }, trusting)).welcome.role, "presenter");
  assert.equal(await complaintOf(t, server.join), "");
  assert.equal(await complaintOf(t, server.join, sound.cert), "");
  const { page, problems } = await strictPage(t);
  await page.goto(server.join);
  await reachState(page, "live");
  assert.deepEqual(problems, []);
});

test("plain HTTP on that port is sent to the same path, and served nothing", async (t) => {
  const server = await startServer(t, SCENE, { args: sound.args });
  const plain = server.join.replace("https", "http");
  for (const rest of ["", "?tile=2x2:0,1&overlay=0", "api/state"])
    assert.deepEqual(await curl(t, plain + rest), {
      status: 302,
      location: server.join + rest,
      body: "",
    });
  assert.equal((await curl(t, `${plain}?a=b%0d%0aSet-Cookie:c`)).location, `${server.join}?a=b`);
  await assert.rejects(openSocket(t, { join: plain }), /403/);

  const command = [
    "-H",
    `Authorization: Bearer ${server.key}`,
    "-d",
    '{"type":"clock","paused":true}',
  ];
  assert.equal((await curl(t, `${plain}api/command`, ...command)).status, 302);
  assert.equal(JSON.parse((await curl(t, `${server.join}api/state`)).body).paused, false);
});

test("links name a host that the certificate does", async (t) => {
  const { args } = certify("DNS:*.hall.test,DNS:hall.test", { issuer: authority });
  const server = await startServer(t, SCENE, { args });
  assert.match(server.join, /^https:\/\/hall\.test:/);
  const byAddress = server.join.replace("hall.test", "127.0.0.1");
  assert.match(await complaintOf(t, byAddress), /cannot trust .*certificate is for another host/);
});

test("the native viewer says why it does not trust a certificate", async (t) => {
  const server = await startServer(t, SCENE, { args: sound.args });
  const unknown = /^scenecast-view: cannot trust 127.0.0.1:\d+: .*unknown issuer.*--ca\n$/;
  assert.match(await complaintOf(t, server.join, null), unknown);
  assert.match(await complaintOf(t, server.join, certify("DNS:other.test").cert), unknown);
  assert.match(await complaintOf(t, server.join, SCENE), /--ca: .* has no certificate/);

  const port = await freePort();
  const tls = certify(LOOPBACK, { issuer: authority, ageDays: 5 });
  await startNginx(t, { port, upstream: server.port, tls });
  const expired = await complaintOf(t, `https://127.0.0.1:${port}/scenecast/CODE/`);
  assert.match(expired, /cannot trust .*certificate has expired/);
});

test("a certificate that cannot serve is refused at the start", async (t) => {
  for (const [args, why] of [
    [certify(LOOPBACK, { ageDays: 5 }).args, /has expired/],
    [["--cert", sound.cert, "--cert-key", authority.key], /not that certificate's key/],
    [["--cert", SCENE, "--cert-key", sound.key], /not a certificate/],
    [["--cert", sound.cert], /--cert-key/],
    [["--public-url", "example.edu/?x"], /--public-url: expected/],
  ])
    await assert.rejects(startServer(t, SCENE, { args }), why);
});

test("IPv6 works, with the certificate checked against the address", NEEDS_IPV6, async (t) => {
  const bind = ["--bind", "::1"];
  for (const args of [bind, [...bind, ...sound.args]]) {
    const server = await startServer(t, SCENE, { args });
    assert.match(server.join, /^https?:\/\/\[::1\]:/);
    await join(
      t,
      server,
      {},
      { origin: new URL(server.join).origin, ...trusting, checkServerIdentity() {} },
    );
    assert.equal((await curl(t, server.join)).status, 200);
    assert.equal(await complaintOf(t, server.join), "");
    assert.equal(await listens("127.0.0.1", server.port), false);
  }
  const other = certify("IP:::2", { issuer: authority });
  const server = await startServer(t, SCENE, { args: [...bind, ...other.args] });
  assert.match(await complaintOf(t, server.join), /certificate is for another host/);
});

test("--bind 127.0.0.1 listens there alone", async (t) => {
  const { port } = await startServer(t, SCENE);
  const heard = await Promise.all(
    ["127.0.0.1", "127.0.0.2", "::1"].map((host) => listens(host, port)),
  );
  assert.deepEqual(heard, [true, false, false]);
});

for (const [how, strips, tls] of [
  ["with HTTPS, passing the prefix on", false, sound],
  ["with plain HTTP, stripping the prefix", true, undefined],
])
  test(`behind nginx ${how}, a whole lecture works`, async (t) => {
    const [port, upstream] = [await freePort(), await freePort()];
    const site = `${tls ? "https" : "http"}://127.0.0.1:${port}/scenecast`;
    const options = { port: upstream, args: ["--public-url", `${site}/`] };
    const server = await startServer(t, SCENE, options);
    await startNginx(t, { port, upstream, strips, tls });
    const [, code] = server.join.slice(site.length).split("/");
    assert.equal(server.join, `${site}/${code}/`);
    assert.equal((await curl(t, `${site}/health`)).body, '{"ok":true}');
    assert.equal((await curl(t, `${site}/${code}`)).location, server.join);
    assert.equal(await complaintOf(t, server.join), "");

    const foreign = { origin: "https://elsewhere.test", ...trusting };
    await assert.rejects(openSocket(t, server, foreign), /403/);
    const presenter = await join(t, server, { key: server.key }, trusting);
    presenter.send({ type: "pair" });
    assert.ok((await presenter.next("pairing")).link.startsWith(`${server.join}#pair=`));

    // A student types the address, and then the code.
    const { page, problems } = await strictPage(t);
    await page.goto(site);
    await page.getByRole("textbox").fill(code.toLowerCase());
    await page.keyboard.press("Enter");
    await reachState(page, "live");
    assert.equal(page.url(), server.join);

    const model = save("crate.obj", obj(box(), `#${" padding\n#".repeat(NGINX_USUAL_BYTES / 8)}`));
    const upload = ["-H", `Authorization: Bearer ${server.key}`, "--data-binary", `@${model}`];
    assert.equal((await curl(t, `${server.join}api/model?name=crate.obj`, ...upload)).status, 200);
    await page.waitForFunction(() => document.title.startsWith("crate"));
    assert.deepEqual(problems, []);

    await server.stop("SIGKILL");
    await reachState(page, "reconnecting");
    await startServer(t, SCENE, { ...options, stateFolder: server.stateFolder });
    await reachState(page, "live");
  });
