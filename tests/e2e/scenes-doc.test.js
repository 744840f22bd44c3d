// Keeps docs/scenes.md, docs/scene.schema.json and the compiler in agreement.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { binaryStl, Gltf, SQUARE } from "../support/models.js";
import { ROOT, run, scratchFolder, startServer } from "../support/programs.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const page = read("docs/scenes.md");
const blocks = (language) => captures(page, new RegExp("^```" + language + "\n([^`]*)```", "gm"));
const schema = JSON.parse(read("docs/scene.schema.json"));
const validate = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);
const lessons = readdirSync(join(ROOT, "scenes")).map((file) => file.replace(".json", ""));

function save(scene) {
  const folder = scratchFolder();
  const text = typeof scene === "string" ? scene : JSON.stringify(scene);
  writeFileSync(join(folder, "orbit.json"), text);
  const fox = new Gltf().clip("Run", 0, "scale", [0], [[1, 1, 1]]);
  writeFileSync(join(folder, "fox.glb"), fox.glb());
  writeFileSync(join(folder, "bracket.stl"), binaryStl(SQUARE));
  return folder;
}

const check = (t, scene) =>
  run(t, "scenecast", ["check", "orbit.json", "--json"], { cwd: save(scene) });

test("the page's examples and the lessons compile cleanly and fit the schema", async (t) => {
  const examples = [...blocks("json"), ...captures(read("docs/walls.md"), /^```json\n([^`]*)```/gm)];
  assert.ok(examples.length >= 9);
  const sizes = [];
  for (const text of [...examples, ...lessons.map((name) => read(`scenes/${name}.json`))]) {
    const { code, stdout, stderr } = await check(t, text);
    assert.equal(code, 0, stderr);
    assert.deepEqual(JSON.parse(stdout).warnings, []);
    assert.ok(validate(JSON.parse(text)), JSON.stringify(validate.errors));
    sizes.push(JSON.parse(stdout).nodes);
  }
  assert.deepEqual(sizes.slice(0, 4), [1, 3, 3, 10000]);
});

test("the page's mistake gets the message shown", async (t) => {
  assert.equal((await check(t, blocks("jsonc")[0])).stderr, blocks("text")[0]);
});

test("the page's formulas have the values shown", async (t) => {
  const claims = [...page.matchAll(/\| `([^`]+)` is (-?[\d.]+) \|/g)];
  assert.ok(claims.length >= 19);
  const params = Object.fromEntries(claims.map(([, formula], i) => [`p${i}`, formula]));
  const server = await startServer(t, join(save({ params, nodes: [] }), "orbit.json"));
  const values = Object.values((await server.state()).params);
  claims.forEach(([claim, , value], i) => assert.equal(values[i], Number(value), claim));
});

test("the page names every function", () => {
  const names = captures(read("server/compile/functions.c"), /^ {4}\{"(\w+)"/gm);
  assert.ok(names.length >= 35);
  for (const name of names) assert.ok(page.includes(`\`${name}\``), name);
});

test("the page has a small picture of every lesson", () => {
  assert.equal(lessons.length, 6);
  for (const name of lessons) {
    assert.ok(page.includes(`(images/${name}.png)`), name);
    assert.ok(statSync(join(ROOT, `docs/images/${name}.png`)).size < 100e3, name);
  }
});

test("the schema and the page have the keys and words that the compiler has", async (t) => {
  // Given one that resembles none, the compiler lists those it knows.
  const ODD = "qqqqqqqqqqqqqq";
  const odd = { [ODD]: 0 };
  const box = (more) => ({ nodes: [{ shape: "box", ...more }] });
  const keys = (definition) => Object.keys(definition.properties);
  const words = (property) => property.anyOf[0].enum;
  const { camera, drag, drags, hsl, light, node, param, press, wheel } = schema.definitions;
  for (const [scene, listed] of [
    [odd, keys(schema)],
    [{ camera: odd }, keys(camera)],
    [{ cues: [odd] }, keys(schema.definitions.cue)],
    [{ cues: [{ camera: odd }] }, keys(schema.definitions.cueCamera)],
    [{ cues: [{ build: odd }] }, keys(schema.definitions.cueBuild)],
    [{ cues: [{ show: [ODD] }] }, words(schema.definitions.view)],
    [{ cues: [{}], loop: odd }, keys(schema.definitions.loop)],
    [{ light: odd }, keys(light)],
    [{ params: { a: odd } }, keys(param)],
    [{ buttons: { a: odd } }, keys(press)],
    [{ drags: odd }, keys(drags)],
    [{ drags: { left: odd } }, keys(drag)],
    [{ wheel: odd }, [...keys(wheel), "hold"]], // known there only to be explained
    [box(odd), keys(node)],
    [box({ color: odd }), keys(hsl)],
    [box({ shape: ODD }), words(node.properties.shape)],
    [box({ texture: ODD }), words(node.properties.texture.anyOf[0])],
    [box({ colors: ODD }), words(node.properties.colors.anyOf[0])],
    [{ nodes: [{ model: "fox.glb", up: ODD }] }, words(node.properties.up)],
    [{ camera: { projection: ODD } }, words(camera.properties.projection)],
  ]) {
    const { stderr } = await check(t, { nodes: [], ...scene });
    const known = stderr.match(/expected one of (.*)/)[1].split(", ");
    assert.deepEqual([...listed].sort(), known.sort());
    for (const name of known)
      assert.ok(page.includes(`\`${name}\``) || page.includes(`\`"${name}"\``), name);
  }
  assert.deepEqual(
    schema.properties.keys.propertyNames.enum,
    captures(read("common/state/keys.c").split("};")[0], /"(\w+)"/g),
  );
});

test("the schema and the compiler agree on right and wrong files", async (t) => {
  const node = (keys) => ({ nodes: [{ children: [keys] }] });
  const top = (keys) => ({ nodes: [], ...keys });
  const cue = (keys) => ({ nodes: [{ name: "a" }], cues: [{ highlight: "a", ...keys }] });
  const right = [
    cue({ show: "Tree", freeze: "a", build: 2 }),
    cue({ show: ["path"], freeze: ["a"], build: { order: ["rotate", "translate", "scale"] } }),
    top({ cues: [{ seconds: 3 }], loop: true }),
    top({ cues: [{}], loop: { every: 5, idle: "2*60" } }),
    cue({ show: null, build: null }),
    cue({ freeze: { a: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] } }),
    node({ shape: "Box", color: "DarkRed", texture: "WOOD", tiling: [1, "2"] }),
    node({ shape: "grid", size: [2, 3], steps: [2, 3], repeat: [2, "1 + 1"], visible: false }),
    node({ model: "fox.glb", up: "Z", clip: false, time: "2*t", color: "red", opacity: 0.5 }),
    top({ $schema: "scene.schema.json", params: { a: 2 }, cues: [{ caption: "Later" }] }),
  ];
  const wrong = [
    {},
    cue({ show: ["blank"] }),
    cue({ show: { tree: true } }),
    cue({ freeze: ["a", "a"] }),
    cue({ freeze: { a: [1, 2] } }),
    cue({ freeze: true }),
    cue({ build: 4 }),
    cue({ build: true }),
    cue({ build: { order: ["scale", "scale", "rotate"] } }),
    cue({ seconds: 0 }),
    top({ cues: [{}], loop: 5 }),
    top({ cues: [{}], loop: { idle: -1 } }),
    top({ version: 2 }),
    top({ cues: {} }),
    top({ camera: { fov: 180 } }),
    top({ camera: { eye: [1, 1, 1], phi: 3 } }),
    top({ params: { a: { wrap: "yes" } } }),
    top({ keys: { Up: {} } }),
    top({ wheel: { hold: {} } }),
    node({ shape: "cube" }),
    node({ color: "red" }),
    node({ shape: "box", color: [255, 0, 0] }),
    node({ shape: "box", color: "#12345" }),
    node({ shape: "box", opacity: 50 }),
    node({ shape: "box", tiling: 2 }),
    node({ shape: "box", model: "fox.glb" }),
    node({ shape: "box", clip: 0 }),
    node({ model: "fox.glb", size: 2 }),
    node({ model: "fox.glb", up: "x" }),
    node({ model: "fox.glb", clip: true }),
    node({ position: [1, 2] }),
    node({ repeat: 2.5 }),
    node({ name: "a[0]" }),
  ];
  for (const scene of [...right, ...wrong]) {
    const verdicts = [validate(scene), (await check(t, scene)).code === 0];
    assert.deepEqual(verdicts, Array(2).fill(right.includes(scene)), JSON.stringify(scene));
  }
});

test("a zoom stops at the camera's closest", async (t) => {
  const scene = { camera: { distance: 5, closest: 2 }, nodes: [{ shape: "box" }] };
  const server = await startServer(t, join(save(scene), "orbit.json"));
  await server.command({ type: "wheel", dy: -50 });
  assert.equal((await server.state()).camera.distance, 2);
});

test("another program's word gets ours, and a wireframe's texture is refused", async (t) => {
  for (const [node, message] of [
    [{ shape: "cube" }, /did you mean "box"/],
    [{ shape: "sphere", radius: 2 }, /did you mean "size"/],
    [{ shape: "box", wireframe: true, texture: "wood" }, /no faces for a texture/],
  ])
    assert.match((await check(t, { nodes: [node] })).stderr, message);
});
