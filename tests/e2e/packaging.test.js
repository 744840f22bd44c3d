// make install, the Debian packages, the man pages and the examples.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, launch, program, run, scratchFolder, startServer } from "../support/programs.js";

const BUILD = `BUILD=${process.env.BUILD ?? "build"}`;

/** Runs a command that must succeed, and returns what it printed. */
async function output(t, command, args, options) {
  const { code, stdout, stderr } = await launch(t, command, args, { cwd: ROOT, ...options }).exited;
  assert.equal(code, 0, stderr);
  return stdout;
}

const make = (t, ...args) => output(t, "make", [BUILD, ...args], { env: { MAKEFLAGS: "" } });

const filesUnder = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
  );

test("install honours PREFIX and DESTDIR, and uninstall leaves no file", async (t) => {
  const destination = join(scratchFolder(), "a stage");
  const settings = ["PREFIX=/opt/scenecast", `DESTDIR=${destination}`];
  const root = join(destination, "opt/scenecast");
  await make(t, "install", ...settings);

  assert.deepEqual(filesUnder(destination).filter((file) => !file.startsWith(root)), []);
  assert.deepEqual(readdirSync(join(root, "bin")), ["scenecast", "scenecast-import", "scenecast-view"]);
  const unit = readFileSync(join(root, "lib/systemd/system/scenecast.service"), "utf8");
  assert.match(unit, /^ExecStart=\/opt\/scenecast\/bin\/scenecast /m);
  for (const file of filesUnder(root)) assert.ok(statSync(file).mode & 0o004, `${file} is private`);

  // From anywhere, with the importer that is beside it.
  const model = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
  const script = `cat >a.stl && "${root}/bin/scenecast" check a.stl --json`;
  const report = await output(t, "sh", ["-c", script], { cwd: scratchFolder(), input: model });
  assert.equal(JSON.parse(report).triangles, 1);

  await make(t, "uninstall", ...settings);
  assert.deepEqual(filesUnder(destination), []);
});

test("the server's package needs no SDL or GL, and the viewer's names its own", async (t) => {
  await make(t, "deb");
  const version = (await run(t, "scenecast", ["--version"])).stdout.trim().split(" ")[1];
  const folder = program("deb");
  const fileOf = (name) => join(folder, readdirSync(folder).find((file) => file.startsWith(`${name}_${version}_`)));
  const server = await output(t, "dpkg-deb", ["--field", fileOf("scenecast"), "Depends"]);
  const viewer = await output(t, "dpkg-deb", ["--field", fileOf("scenecast-view"), "Depends"]);

  for (const library of ["libwebsockets", "libassimp", "libnats", "libcjson"]) assert.match(server, new RegExp(library));
  assert.doesNotMatch(server, /sdl|libe?gl|x11|pango|mesa/i);
  for (const library of ["libsdl2", "libpango", "libgl1", "fonts-"]) assert.match(viewer, new RegExp(library));
  assert.doesNotMatch(viewer, /assimp|nats/);
  const contents = await output(t, "dpkg-deb", ["--contents", fileOf("scenecast")]);
  assert.match(contents, /root\/root .* \.\/usr\/share\/man\/man1\/scenecast\.1\.gz/);
});

for (const name of ["scenecast", "scenecast-view"]) {
  test(`${name}'s man page is well formed, and has exactly the options of its --help`, async (t) => {
    const page = join(ROOT, "docs/man", `${name}.1`);
    const options = (text) => [...new Set(text.match(/--[a-z][a-z-]*/g))].sort();
    const { stdout } = await run(t, name, ["--help"]);
    assert.deepEqual(options(readFileSync(page, "utf8").replaceAll("\\-", "-")), options(stdout));
    const { code, stderr } = await launch(t, "groff", ["-man", "-ww", "-z", page]).exited;
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  });
}

test("the examples drive a scene by curl, and from live data", async (t) => {
  const home = scratchFolder();
  const server = await startServer(t, join(ROOT, "examples/gauges.json"), { stateFolder: join(home, "scenecast") });
  const env = { XDG_STATE_HOME: home, PATH: `${dirname(program("scenecast"))}:${process.env.PATH}` };
  const example = (name, args, input) => launch(t, join(ROOT, "examples", name), args, { env, input }).exited;

  assert.equal((await example("send.sh", ['{"type":"clock","time":3,"paused":true}'])).stdout, '{"ok":true}\n');
  assert.equal((await server.state()).time, 3);
  const refused = await example("send.sh", ['{"type":"set","name":"nwo","value":1}']);
  assert.notEqual(refused.code, 0);
  assert.match(refused.stdout, /did you mean/);

  const fed = await example("feed.sh", ["now", "recent", "earlier"], "load\r\n1 2 3\r\n\n0.25 0.5 4.75 1/200 99");
  assert.equal(fed.code, 0);
  assert.match(fed.stderr, /^now = load: /);
  assert.deepEqual((await server.state()).params, { now: 0.25, recent: 0.5, earlier: 4.75 });
});
