// The command line of the server: what it prints, what it keeps, and how it stops.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { launch, program, run, scratchFolder, startServer } from "../support/programs.js";
import { join, present } from "../support/socket.js";
import { until } from "../support/wait.js";

const LOOPBACK = ["--bind", "127.0.0.1", "--port", "0"];

const scenecast = (t, ...args) => run(t, "scenecast", args);
const codeOf = (server) => new URL(server.join).pathname;

function roomFile({ stateFolder }) {
  const [room] = readdirSync(`${stateFolder}/rooms`);
  return `${stateFolder}/rooms/${room}/room.json`;
}

function assertFailed({ code, stdout, stderr }, expectedCode, why) {
  assert.match(stderr, why);
  assert.deepEqual([code, stdout], [expectedCode, ""]);
}

/** Draws the text's blocks as a terminal does, light on dark, and scans the picture. */
async function scanQrCode(t, text) {
  const SCALE = 6;
  const rows = text.split("\n").filter((line) => line.includes("█"));
  const png = new PNG({ width: rows[0].length * SCALE, height: rows.length * 2 * SCALE });
  for (let y = 0; y < png.height; y++) {
    const lit = Math.floor(y / SCALE) % 2 ? "█▄" : "█▀";
    for (let x = 0; x < png.width; x++) {
      const cell = rows[Math.floor(y / SCALE / 2)][Math.floor(x / SCALE)];
      png.data.writeUInt32BE(lit.includes(cell) ? 0xffffffff : 0xff, 4 * (y * png.width + x));
    }
  }
  const file = `${scratchFolder()}/code.png`;
  writeFileSync(file, PNG.sync.write(png));
  return (await launch(t, "zbarimg", ["--quiet", "--raw", "--nodbus", file]).exited).stdout.trim();
}

test("--json prints one line, with both links and the key", async (t) => {
  const server = await startServer(t);
  assert.match(server.join, /^http:\/\/127\.0\.0\.1:\d+\/[2-9A-HJKMNP-Z]{8}\/$/);
  assert.match(server.key, /^[0-9a-f]{32}$/);
  const { stdout, stderr } = await server.stop();
  const links = { join: server.join, present: `${server.join}#key=${server.key}`, key: server.key };
  assert.deepEqual([stdout, stderr], [`${JSON.stringify(links)}\n`, ""]);
});

test("the banner has the join link and its QR code, and never the key", async (t) => {
  const state = ["--state", scratchFolder()];
  const server = launch(t, program("scenecast"), [...LOOPBACK, ...state]);
  await until("the banner is printed", () => server.output.stdout.includes("Ctrl-C"));
  const [link] = server.output.stdout.match(/http:\S+/);
  assert.equal(await scanQrCode(t, server.output.stdout), link);

  const { stdout: presenterLink } = await scenecast(t, "link", "--presenter", ...state);
  const [base, key] = presenterLink.trim().split("#key=");
  assert.equal(base, link);
  assert.equal((await present(t, { join: link, key })).welcome.role, "presenter");
  const { stdout, stderr } = await server.stop();
  assert.ok(!(stdout + stderr).includes(key));
});

test("the banner's command works as printed, from any folder, beside another server", async (t) => {
  const cwd = scratchFolder();
  const [scene, state] = ["Zoë's $1 scene.json", "my state"];
  writeFileSync(`${cwd}/${scene}`, '{"nodes": []}');
  await startServer(t, "hat", { stateFolder: `${cwd}/${state}` });
  const server = launch(t, program("scenecast"), [scene, ...LOOPBACK, "--state", state], { cwd });
  await until("the banner is printed", () => server.output.stdout.includes("Ctrl-C"));
  const [, link, command] = server.output.stdout.match(/(http:\S+)\n.*`(.*)`/);
  const { stdout } = await launch(t, "sh", ["-c", command]).exited;
  assert.equal(stdout.split("#key=")[0], link);
});

test("check names the file as it was given", async (t) => {
  const cwd = scratchFolder();
  writeFileSync(`${cwd}/t.json`, '{"nodes": [{"shape": "box"}]}');
  const { stdout } = await run(t, "scenecast", ["check", "t.json"], { cwd });
  assert.equal(stdout, "t.json is sound: 1 node, 12 triangles\n");
});

test("--help and --version succeed", async (t) => {
  const [help, version] = [await scenecast(t, "--help"), await scenecast(t, "--version")];
  assert.match(help.stdout, /--port N/);
  assert.match(version.stdout, /^scenecast \d+\.\d+/);
  assert.deepEqual([help.code, version.code], [0, 0]);
});

test("a bad command line is explained, with status 2", async (t) => {
  for (const [args, why] of [
    [["--prot", "1"], /unknown option --prot.*--port/],
    [["-port", "1"], /unknown option -p/],
    [["--json=yes"], /--json takes no value/],
    [["--port"], /--port needs a value/],
    [["--state", "--json"], /--state needs a value/],
    [["--port", "65536"], /--port: expected 0 to 65535/],
    [["--port", "80x"], /--port: expected 0 to 65535/],
    [["table", "hat"], /expected one SCENE/],
    [["--presenter"], /--presenter does not apply/],
    [["link"], /--port does not apply to link/],
    [["check"], /check needs a SCENE/],
  ])
    assertFailed(await scenecast(t, ...LOOPBACK, ...args), 2, why);
});

test("what stops the server from starting is explained, with status 1", async (t) => {
  const first = await startServer(t);
  const file = `${scratchFolder()}/file`;
  writeFileSync(file, "");
  for (const [args, why] of [
    [["--port", String(first.port)], /port \d+ is already in use.*--port/],
    [["--bind", "hall"], /--bind: expected an IP address/],
    [["tabel"], /tabel.*table/],
    [["--state", file], /cannot use the state folder.*Not a directory/],
    [["--state", first.stateFolder], /another server is already showing table/],
    [["--state", first.stateFolder, "--fresh"], /another server is already showing table/],
  ])
    assertFailed(await scenecast(t, ...LOOPBACK, ...args), 1, why);
  const { stdout } = await scenecast(t, "link", "--state", first.stateFolder);
  assert.equal(stdout, `${first.join}\n`);
});

test("links survive a crash, in a new epoch, until --fresh replaces them", async (t) => {
  const first = await startServer(t);
  const { epoch } = (await join(t, first)).welcome;
  await first.stop("SIGKILL");

  const place = { port: first.port, stateFolder: first.stateFolder };
  const second = await startServer(t, "table", place);
  assert.equal(second.present, first.present);
  assert.notEqual((await join(t, second)).welcome.epoch, epoch);
  await second.stop();

  const fresh = await startServer(t, "table", { ...place, args: ["--fresh"] });
  assert.equal((await fetch(first.join)).status, 404);
  assert.equal((await fresh.post({ type: "blur" }, first.key)).status, 401);
  await fresh.stop();
  assert.equal((await startServer(t, "table", place)).present, fresh.present);
});

test("each scene has its own links, which `link` finds", async (t) => {
  const stateFolder = scratchFolder();
  const link = (...args) => scenecast(t, "link", ...args, "--state", stateFolder);
  assertFailed(await link(), 1, /no server is running/);
  assertFailed(await link("hat"), 1, /hat has no links yet/);

  const table = await startServer(t, "table", { stateFolder });
  const hat = await startServer(t, "hat", { stateFolder });
  assert.notEqual(codeOf(hat), codeOf(table));
  assert.notEqual(hat.key, table.key);
  assertFailed(await link(), 1, /2 servers are running/);
  assert.equal((await link("hat", "--presenter")).stdout, `${hat.present}\n`);

  await hat.stop();
  assert.equal((await link()).stdout, `${table.join}\n`);
  const { stdout, stderr } = await link("hat");
  assert.equal(stdout, `${hat.join}\n`);
  assert.match(stderr, /not running/);
});

test("only its owner can read the state", async (t) => {
  const server = await startServer(t, "table", { stateFolder: `${scratchFolder()}/new/state` });
  const file = roomFile(server);
  assert.ok(readFileSync(file, "utf8").includes(server.key));
  for (const path of [file, dirname(file), server.stateFolder])
    assert.equal(statSync(path).mode & 0o077, 0, path);
});

test("a damaged state file is set aside, and the server starts with new links", async (t) => {
  const first = await startServer(t);
  await first.stop();
  const file = roomFile(first);
  const sound = readFileSync(file, "utf8");
  const damages = ["", sound.slice(0, 40), sound.replace(first.key, "")];
  for (const damaged of damages) {
    writeFileSync(file, damaged);
    const server = await startServer(t, "table", { stateFolder: first.stateFolder });
    assert.notEqual(codeOf(server), codeOf(first));
    const [, aside] = (await server.stop()).stderr.match(/damaged.*kept as (.*)/);
    assert.equal(readFileSync(aside, "utf8"), damaged);
  }
});

test("a newer version's state file is left alone", async (t) => {
  const first = await startServer(t);
  await first.stop();
  writeFileSync(roomFile(first), '{"version":2}');
  assertFailed(await scenecast(t, ...LOOPBACK, "--state", first.stateFolder), 1, /newer Scenecast/);
  assert.equal(readFileSync(roomFile(first), "utf8"), '{"version":2}');
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} says goodbye with 1001 and exits 0, whoever is not listening`, async (t) => {
    const server = await startServer(t);
    const clients = [await join(t, server), await present(t, server)];
    await clients[1].command({ type: "key", code: "ArrowUp", down: true });
    (await join(t, server, { transforms: 60 })).ws.pause();
    await server.state();
    const { code, stderr } = await server.stop(signal);
    assert.deepEqual([code, stderr], [0, ""]);
    for (const client of clients) assert.equal((await client.closed()).code, 1001);
  });
}

const addresses = Object.values(networkInterfaces()).flat();
const noIpv6 = !addresses.some(({ address }) => address === "::1") && "there is no ::1";

test("--bind takes an IPv6 address", { skip: noIpv6 }, async (t) => {
  const server = await startServer(t, "table", { args: ["--bind", "::1"] });
  assert.match(server.join, /^http:\/\/\[::1\]:\d+\//);
  const { welcome } = await join(t, server, {}, { origin: new URL(server.join).origin });
  assert.equal(welcome.role, "viewer");
  assert.equal((await server.state()).viewers, 1);
});

const NAMESPACE = ["--map-root-user", "--net", "sh", "-ec"];
const noNamespaces =
  spawnSync("unshare", [...NAMESPACE, "ip link add one type veth peer name two"]).status !== 0 &&
  "a network namespace cannot be made here";

test("the link uses the best default route's network", { skip: noNamespaces }, async (t) => {
  const script = `
    add() {
      ip link add $1 type veth peer name $1-peer
      ip address add $2/24 dev $1
      ip link set $1-peer up
      ip link set $1 up
      until ip link show $1 | grep -q 'state UP'; do sleep 0.05; done
    }
    add bridge0 192.0.2.2; add wire0 198.51.100.2; add wifi0 203.0.113.2
    ip route add default dev wifi0 metric 600
    ip route add default dev wire0 metric 100
    exec "$0" --state "$1"`;
  const args = [...NAMESPACE, script, program("scenecast"), scratchFolder()];
  const { output } = launch(t, "unshare", args);
  await until("the banner is printed", () => output.stdout.includes("Ctrl-C") || output.stderr);
  assert.match(output.stdout, /Join: +http:\/\/198\.51\.100\.2:/, output.stderr);
  assert.match(output.stdout, /Also at: +192\.0\.2\.2 \(bridge0\), 203\.0\.113\.2 \(wifi0\);/);
});
