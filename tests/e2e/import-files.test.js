// Files that cannot be imported, what a model may open, the importer's failures and the cache.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as make from "../support/models.js";
import { launch, program, scratchFolder, startServer } from "../support/programs.js";
import { until } from "../support/wait.js";

const { assertNear, box, flag, Gltf, refusal, save, SQUARE, survey } = make;

const WHOLE = {
  "a.glb": new Gltf().glb(),
  "a.gltf": new Gltf().text(),
  "a.obj": make.obj(box()),
  "text.stl": make.textStl(box()),
  "binary.stl": make.binaryStl(box(), "part"),
  "text.ply": make.ply(box()),
  "binary.ply": make.ply(box(), "binary_little_endian"),
  "a.dae": make.dae(box()),
  "text.fbx": make.fbx(box()),
  "binary.fbx": make.binaryFbx(make.fbx(box())),
  "a.3mf": make.threeMf(box()),
};

for (const [name, content] of Object.entries(WHOLE)) {
  test(`${name} is refused when cut short, empty, oversized or something else`, async (t) => {
    const whole = Buffer.from(content);
    const sizes = name === "a.obj" ? [-6, -9] : [30, whole.length >> 1, -40, -13, -5];
    for (const size of name === "text.stl" ? sizes.slice(0, -1) : sizes)
      assert.match(
        await refusal(t, { [name]: whole.subarray(0, size) }),
        /cut short/,
        `at ${size}`,
      );
    assert.match(await refusal(t, { [name]: "" }), /is empty/);
    assert.match(await refusal(t, { [name]: flag() }), /named \.\w+, but it is a PNG/);
    assert.match(await refusal(t, { [name]: "<!DOCTYPE html><title>404" }), /a web page/);

    const [own, other] = [name.split(".")[1], name.endsWith("ply") ? "a.obj" : "a.ply"];
    assert.match(await refusal(t, { [other]: whole }), new RegExp(`rename it to \\.${own}`));

    const path = save({ [name]: whole });
    fs.truncateSync(path, 513 << 20);
    assert.match(await refusal(t, path), /512 M/);
  });
}

test("a glTF whose data is cut short or missing is refused by its name", async (t) => {
  const gltf = new Gltf();
  const text = gltf.text("b.bin");
  assert.match(await refusal(t, { "a.gltf": text }), /"b.bin" is missing/);
  for (const size of [0, 50])
    assert.match(
      await refusal(t, { "a.gltf": text, "b.bin": gltf.binary.subarray(0, size) }),
      /"b.bin" is cut short/,
    );
});

test("a glTF with an attribute that is short is refused by its name", async (t) => {
  const gltf = new Gltf(SQUARE);
  gltf.json.accessors[gltf.primitive.attributes.TEXCOORD_0].count = 3;
  assert.match(await refusal(t, { "a.glb": gltf.glb() }), /TEXCOORD_0 is not given/);
});

test("a PLY whose header has a stray character is refused with the line", async (t) => {
  const text = WHOLE["text.ply"].toString().replace("element face", "element\u00a0face");
  assert.match(await refusal(t, { "a.ply": text }), /not ASCII, in "element.face 6"/);
});

test("an OBJ that ends before its faces is shown with a warning", async (t) => {
  const { warnings } = await survey(t, { "a.obj": make.obj({ ...box(), faces: [] }) });
  assert.match(warnings.join(), /no faces.*cut short/);
  const second = await survey(t, { "a.obj": WHOLE["a.obj"] + "o second\nv 1 2 3" });
  assert.match(second.warnings.join(), /no face uses.*cut short/);
});

test("a model opens only what is under its folder or the scene's", async (t) => {
  const top = dirname(
    save({ "secret.png": flag(), "secret.bin": new Gltf().binary, "secret.mtl": "newmtl a\n" }),
  );
  const folder = join(top, "secret"); // a prefix of those files' paths
  fs.mkdirSync(folder);
  const put = (name, content) => (
    fs.writeFileSync(join(folder, name), content),
    join(folder, name)
  );
  for (const kind of ["png", "bin", "mtl"])
    fs.symlinkSync(join(top, `secret.${kind}`), join(folder, `link.${kind}`));
  fs.symlinkSync(top, join(folder, "textures"));

  for (const stem of ["../secret", join(top, "secret"), "link", "textures/secret"]) {
    const texture = put("a.gltf", new Gltf(SQUARE).texture(`${stem}.png`).text());
    assert.match((await survey(t, texture)).warnings.join(), /outside the model's folder/);
    const materials = put("a.obj", make.obj(box(), `mtllib ${stem}.mtl`));
    assert.match((await survey(t, materials)).warnings.join(), /outside the model's folder/);
    const data = put("b.gltf", new Gltf().text(`${stem}.bin`));
    assert.match(await refusal(t, data), /outside the model's folder/);
  }

  const model = put("a.gltf", new Gltf(SQUARE).texture("../secret.png").text());
  fs.writeFileSync(join(top, "s.json"), JSON.stringify({ nodes: [{ model: "secret/a.gltf" }] }));
  assert.deepEqual((await survey(t, join(top, "s.json"))).warnings, []);
  assert.equal((await survey(t, model)).warnings.length, 1, "the cache lends no permission");

  put("a.gltf", new Gltf(SQUARE).texture("link.png").text());
  assert.equal((await survey(t, model)).warnings.length, 1);
  fs.rmSync(join(folder, "link.png"));
  put("link.png", flag());
  assert.deepEqual((await survey(t, model)).warnings, [], "a refusal is not cached");
});

/** A copy of the server with a cache of its own, beside an importer that is a shell script. */
function installation(t) {
  const folder = scratchFolder();
  const env = { XDG_CACHE_HOME: folder };
  fs.copyFileSync(program("scenecast"), join(folder, "scenecast.bin"));
  const start = (...args) => launch(t, join(folder, "scenecast.bin"), args, { env });
  const importer = (script = `exec "${program("scenecast-import")}" "$@"`) =>
    fs.writeFileSync(join(folder, "scenecast-import"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return {
    start,
    importer,
    check: (path) => start("check", path).exited,
    cache: join(folder, "scenecast"),
  };
}

test("an importer that fails is only a message, and is not remembered", async (t) => {
  const { importer, check } = installation(t);
  const model = save({ "a.stl": WHOLE["binary.stl"] });
  assert.match((await check(model)).stderr, /cannot start .*scenecast-import/);
  for (const [script, message] of [
    ["ulimit -c 0; kill -SEGV $$", /crashed \(Segmentation fault\)/],
    ["kill -ALRM $$", /limit of 120 seconds/],
    ["exit 3", /status 3/],
    ["echo nonsense", /no result/],
  ]) {
    importer(script);
    const { code, stderr } = await check(model);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
  importer();
  assert.equal((await check(model)).code, 0);
});

test("the scene runs on while an import is slow, and after it crashes", async (t) => {
  const { start, importer } = installation(t);
  const model = save({ "a.obj": make.obj(box(), "o first") });
  importer();
  const server = start(model, "--json", "--bind", "127.0.0.1", "--port", "0");
  await until("it listens", () => server.output.stdout.includes("\n"));
  const link = JSON.parse(server.output.stdout).join;
  const names = async () => Object.keys((await (await fetch(`${link}api/state`)).json()).nodes);

  const note = join(scratchFolder(), "pid");
  importer(`echo $$ >"${note}.new"; mv "${note}.new" "${note}"; exec sleep 30`);
  fs.writeFileSync(model, make.obj(box(), "o second"));
  await until("the importer runs", () => fs.existsSync(note));
  assert.deepEqual(await names(), ["first"]);
  process.kill(Number(fs.readFileSync(note, "utf8")), "SIGKILL");
  await until("it is reported", () => server.output.stderr.includes("the importer crashed"));
  assert.deepEqual(await names(), ["first"]);

  importer();
  fs.writeFileSync(model, make.obj(box(), "o third"));
  await until("the next save is shown", async () => (await names()).includes("third"));
});

test("the cache serves the same content, and nothing changed or damaged", async (t) => {
  const { importer, check, cache } = installation(t);
  const isCached = async (path) => (importer("exit 3"), (await check(path)).code === 0);
  const bake = async (path) => (importer(), assert.equal((await check(path)).code, 0));

  await bake(save({ "a.glb": WHOLE["a.glb"] }));
  assert.ok(await isCached(save({ "renamed.glb": WHOLE["a.glb"] })));

  const files = { "a.gltf": new Gltf(SQUARE).texture("a.png").text() };
  const model = save(files);
  for (const size of [8, 16]) {
    await bake(model);
    assert.ok(await isCached(model));
    fs.writeFileSync(join(dirname(model), "a.png"), flag(size));
    assert.ok(!(await isCached(model)), "a companion came or changed");
  }

  for (const damage of [(bytes) => bytes.subarray(0, -40), (bytes) => bytes.fill(7, 20, 24)]) {
    await bake(model);
    assert.ok(await isCached(model));
    for (const entry of fs.readdirSync(cache).map((name) => join(cache, name)))
      fs.writeFileSync(entry, damage(fs.readFileSync(entry)));
    assert.ok(!(await isCached(model)));
  }
});

test("a model that a scene names is reloaded when saved, unless it is broken", async (t) => {
  const at = (x) =>
    new Gltf().with({ nodes: [{ name: "part", mesh: 0, translation: [x, 0, 0] }] }).glb();
  const scene = save({ "s.json": { nodes: [{ model: "parts/a.glb" }] }, "parts/a.glb": at(1) });
  const server = await startServer(t, scene);
  const model = join(dirname(scene), "parts/a.glb");
  fs.writeFileSync(model, at(2).subarray(0, 100));
  await until("it is reported", () => server.output.stderr.includes("cut short"));
  assertNear((await server.state()).nodes.part.world.slice(12, 15), [1, 0, 0]);
  fs.writeFileSync(model, at(3));
  await server.stateWhere("it has moved", (state) => state.nodes.part.world[12] === 3);
});
