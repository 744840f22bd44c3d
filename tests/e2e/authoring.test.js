// What the author of a scene file is told, and what is taken without complaint.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { run, scratchFolder, startServer } from "../support/programs.js";

/** A scene is text, bytes, or an object to write as JSON. Returns the folder. */
function save(scene, name = "a.json") {
  const folder = scratchFolder();
  const raw = typeof scene === "string" || Buffer.isBuffer(scene);
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), raw ? scene : JSON.stringify(scene));
  return folder;
}

const check = (t, scene, name = "a.json") =>
  run(t, "scenecast", ["check", name, "--json"], { cwd: save(scene, name) });
const serve = (t, scene) => startServer(t, join(save(scene), "a.json"));

async function accepted(t, scene, name) {
  const { code, stdout, stderr } = await check(t, scene, name);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

async function refusal(t, scene, name) {
  const { code, stdout, stderr } = await check(t, scene, name);
  assert.deepEqual([code, stdout], [1, ""], stderr);
  return stderr.trimEnd();
}

/** Each case is a file, with ▸ at the place to be reported, and the whole message. */
async function checkMistakes(t, cases, wrap = (text) => text) {
  for (const [marked, message] of Object.entries(cases)) {
    const [before, after] = wrap(marked).split("▸");
    const lines = before.replace("\ufeff", "").split(/\r\n|\r|\n/);
    const place = `a.json:${lines.length}:${[...lines.at(-1)].length + 1}`;
    assert.equal(await refusal(t, before + after), `${place}: ${message}`);
  }
}

const one = (node, more) => ({ nodes: [node], ...more });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const table = (count, make) => Object.fromEntries(times(count, (i) => [`n${i}`, make(i)]));

test("a mistake in a node is given with its place, its field and what was expected", (t) =>
  checkMistakes(
    t,
    {
      '▸"colour": "red"': 'nodes[0].colour: unknown key "colour"; did you mean "color"?',
      '▸"Shape": "box"': 'nodes[0].Shape: unknown key "Shape"; did you mean "shape"?',
      '"shape": ▸"cilinder"': 'nodes[0].shape: unknown value "cilinder"; did you mean "cylinder"?',
      '"shape": "box", "color": ▸"ornage"':
        'nodes[0].color: unknown colour "ornage"; did you mean "orange"?',
      '"shape": "box", "color": [1, ▸128, 0]': "nodes[0].color[1]: expected 0 to 1, got 128",
      '"position": ▸[1, 2]': "nodes[0].position: expected a list of 3, got 2",
      '"position": [1, ▸null, 3]': "nodes[0].position[1]: expected a number or a formula, got null",
      '"scale": "2 * ▸sinn(t)"': 'nodes[0].scale: unknown function "sinn"; did you mean "sin"?',
      '"scale": "(1 + t▸"': 'nodes[0].scale: expected ")", but the formula ends',
      '"repeat": ▸2.5': "nodes[0].repeat: expected a whole number, got 2.5",
      '"repeat": ▸"t"':
        "nodes[0].repeat: expected a fixed number: this cannot depend on t, a parameter or an index",
      '"shape": "box", "wireframe": ▸1': "nodes[0].wireframe: expected true or false, got 1",
      '"name": "a", "children": [{"name": ▸"a"}]':
        'nodes[0].children[0].name: another node is already named "a"',
      '"scale": 1, ▸"scale": 2': 'nodes[0].scale: "scale" is given twice',
      '▸"color": "red"': 'nodes[0].color: this needs a "shape" in the same node',
      '"shape": "box", ▸"to": [0, 1, 0]': 'nodes[0].to: "to" does not apply to the shape "box"',
      '"shape": "box", ▸"seed": 1': 'nodes[0].seed: this needs "colors": "random"',
      '"shape": "box", ▸"tiling": 2': 'nodes[0].tiling: this needs a "texture"',
    },
    (members) => `{\n  "nodes": [\n    { ${members} }\n  ]\n}\n`,
  ));

test("so is a mistake in the controls, the camera or a named formula", (t) =>
  checkMistakes(
    t,
    {
      '"version": ▸2': "version: this file needs a newer Scenecast; this one reads version 1",
      '"camera": {"fov": ▸180}': "camera.fov: expected 1 to 170, got 180",
      '"camera": {"eye": [1, 1, 1], ▸"phi": 0}':
        'camera.phi: this follows from "eye": give one or the other',
      '"params": {"a": {"value": ▸5, "min": 0, "max": 1}}':
        "params.a.value: expected 0 to 1, got 5",
      '"params": {"a": {"rate": ▸"t"}}': "params.a.rate: a rate may use parameters, but not t",
      '"params": {▸"t": 1}': 'params.t: the name "t" is already taken',
      '"keys": {▸"Up": {}}': 'keys.Up: unknown key "Up"; did you mean "ArrowUp"?',
      '"keys": {▸"w": {}}': 'keys.w: unknown key "w"; did you mean "KeyW"?',
      '"params": {"radius": 1}, "wheel": {"step": {▸"raduis": 1}}':
        'wheel.step.raduis: unknown parameter "raduis"; did you mean "radius"?',
      '"params": {"größe": 1}, "formulas": {"unused": "größe + ▸gröse"}':
        'formulas.unused: unknown name "gröse"; did you mean "größe"?',
      '"cues": ▸{}': "cues: expected a list of cues, [{...}, {...}], got an object",
    },
    (members) => `{\n\t"nodes": [],\n\t${members}\n}\n`,
  ));

test("a parameter is not silently hidden by a surface's own v", (t) =>
  checkMistakes(t, {
    '{"params": {"v": 1}, "nodes": [{"shape": "surface", "point": ▸["u", "v", 0]}]}':
      'nodes[0].point: this shape has a v of its own; rename the scene\'s "v"',
  }));

test("what is not JSON is named as the cause", async (t) => {
  const curly = 'a curly quote; JSON needs straight double quotes (")';
  const comma = "a decimal comma; write numbers with a point, as in 0.5";
  await checkMistakes(t, {
    "{▸“nodes”: []}": curly,
    '{"title": "Orbit▸”, "nodes": []}': curly,
    '{"title": "Orbit▸”,\n"nodes": []}': curly,
    "{▸'nodes': []}": 'a single quote; JSON needs double quotes (")',
    '{"nodes": [{"scale": 0,▸5}]}': comma,
    '{"nodes": [{"scale": "0▸,5"}]}': `nodes[0].scale: ${comma}`,
    '{"nodes": [{"position": ▸[0,5, 1, 2]}]}':
      "nodes[0].position: expected a list of 3, got 4 (is there a decimal comma? Write 0.5, not 0,5)",
    '{"nodes": [{}\n▸{}]}': 'expected "," or "]", got {',
    '{"nodes": [{"scale": 2▸*t}]}':
      'expected "," or "}", got *t; names and formulas need double quotes',
    '{"nodes": [{"texture": "C:▸\\pictures"}]}':
      "a backslash that escapes nothing; in a path, write /",
    '{"title": "a▸\\u0000"}': "text cannot hold \\u0000",
    "▸```json\n{}\n```": "a Markdown fence; remove the lines that start with ```",
    '{"nodes": []▸': 'expected "," or "}", but the file ends',
    '{"nodes": []} ▸/* to do': "this comment has no closing */",
    "▸": 'the file is empty; a scene is at least {"nodes": []}',
    "▸[]": "expected an object, {...}, got a list",
    "▸{}": 'a scene needs "nodes": [...]',
  });

  const text = '{"title": "é", "nodes": []}';
  for (const mark of ["", "\ufeff"]) {
    const little = Buffer.from(mark + text, "utf16le");
    for (const bytes of [little, Buffer.from(little).swap16()])
      assert.equal(await refusal(t, bytes), "a.json:1:1: the file is UTF-16; save it as UTF-8");
  }
  assert.match(await refusal(t, Buffer.from(text, "latin1")), /^a.json:1:12: .* not UTF-8/);
});

test("places stay exact after a BOM, any line ending, comments and other scripts", async (t) => {
  const message = "nodes: expected a list of nodes, [{...}, {...}], got 5";
  for (const start of [
    "\ufeff{",
    "{\r\n\r\n",
    "{\r\r",
    "{/* one\r\ntwo\r\n é */ // three\r\n",
    '{"title": "日本語 😀 \\" \\u00e9", ',
    '{\f"params": {"a": -.5,},\u00a0',
  ])
    await checkMistakes(t, { [`${start}"nodes": ▸5}`]: message });
});

test("the server reports a mistake as check does", async (t) => {
  const scene = one({ shape: "spere" });
  const flags = ["--bind", "127.0.0.1", "--port", "0"];
  const { code, stderr } = await run(t, "scenecast", ["a.json", ...flags], { cwd: save(scene) });
  assert.deepEqual([code, stderr.trimEnd()], [1, await refusal(t, scene)]);
});

test("a file means the same however it was typed and saved", async (t) => {
  const plain = `{
    "title": "http://a/*b*/,]",
    "nodes": [{ "shape": "box", "color": "#ffa500", "texture": "wood", "size": [1, 2, 3] }]
  }`;
  const bounds = { min: [-0.5, -1, -1.5], max: [0.5, 1, 1.5] };
  const wanted = { nodes: 1, triangles: 12, bounds, warnings: [] };
  for (const text of [
    plain,
    `\ufeff${plain.replaceAll("\n", "\r\n")}`,
    plain.replace("{\n", '{ // it\'s "here"\n/* and\nhere */'),
    plain.replace("3] }]", "3,], }, /* last */ ],"),
    plain.replace("box", "BOX").replace("ffa", "FFA").replace("wood", "Wood"),
    plain.replace("#ffa500", "DarkOrange"),
    plain.replace('"http://a/*b*/,]"', '"it’s “so”" /* said */'),
    plain.replaceAll("    ", "\u00a0\t"),
  ])
    assert.deepEqual(await accepted(t, text), wanted);
  assert.deepEqual(await accepted(t, plain, "Vorlesung über/場面 1.JSON"), wanted);
  assert.match(await refusal(t, "{}", "été/Ω.Json"), /^été\/Ω\.Json:1:1: /);
});

test("names may be in any script", async (t) => {
  const server = await serve(t, {
    params: { θ: 2, 高さ: 3 },
    formulas: { "größe(ж)": "ж*θ" },
    nodes: [{ name: 'Lune "é" 🌙', position: ["größe(5)", "高さ", 0] }],
    buttons: { Ещё: { step: { θ: 1 } } },
  });
  await server.command({ type: "button", name: "Ещё", down: true });
  const { nodes } = await server.state();
  assert.deepEqual(nodes['Lune "é" 🌙'].world.slice(12), [15, 3, 0, 1]);
});

test("each shape has its documented size", async (t) => {
  for (const [node, max] of [
    ...["box", "sphere", "cone", "cylinder"].map((shape) => [{ shape }, [0.5, 0.5, 0.5]]),
    [{ shape: "torus" }, [0.5, 0.125, 0.5]],
    [{ shape: "plane", size: [2, 4] }, [1, 0, 2]],
    [{ shape: "grid", size: 6 }, [3, 0, 3]],
    [{ shape: "rod", to: [0, 2, 0] }, [0.025, 2, 0.025]],
    [{ shape: "arrow", to: [3, 0, 0], thickness: 0.1 }, [3, 0.14, 0.14]],
    [{ shape: "curve", u: [0, 2], point: ["u", "u^2", 1] }, [2, 4, 1]],
    [{ shape: "surface", v: [0, 3], point: ["u", "u*v", "v"] }, [1, 3, 3]],
    [{ shape: "box", size: [1, 2, 3], rotation: [90, 90, 0] }, [1, 1.5, 0.5]],
  ]) {
    const got = (await accepted(t, one(node))).bounds.max;
    assert.ok(Math.hypot(...got.map((x, i) => x - max[i])) < 1e-3, `${node.shape}: ${got}`);
  }
});

test("cues are taken without a warning", async (t) => {
  const { warnings } = await accepted(t, '{"nodes": [],\n "cues": [{"caption": "a"}, {}]}');
  assert.deepEqual(warnings, []);
});

test("a formula that is not finite affects only its own node", async (t) => {
  const server = await serve(t, {
    params: { a: { value: 1, rate: "sqrt(-1 - a^2)" } },
    camera: { eye: ["1/(t - 2)", 1, "sqrt(1 - t)"] },
    nodes: [
      { name: "pole", shape: "box", position: ["1/(t - 2)", 0, 0], children: [{ name: "child" }] },
      { name: "copy", shape: "box", repeat: 3, scale: "sqrt(i + 1 - t)" },
      { name: "sound", shape: "box", position: ["t", 0, 0] },
    ],
    buttons: { Break: { set: { a: "a/0" } } },
  });
  async function lostAt(time) {
    await server.command({ type: "clock", time, paused: true });
    await server.command({ type: "button", name: "Break", down: true });
    const { nodes, params, camera } = await server.state();
    assert.deepEqual([params.a, nodes.sound.world[12]], [1, time]);
    assert.ok(camera.eye.every(Number.isFinite));
    return Object.keys(nodes).filter((name) => nodes[name].world === null);
  }
  assert.deepEqual(await lostAt(2), ["pole", "child", "copy[0]"]);
  assert.deepEqual(await lostAt(0), []);
});

test("a surface loses only the points that are not finite", async (t) => {
  const sheet = { shape: "surface", u: [-1, 1], steps: [4, 1], point: ["u", "sqrt(u)", "v"] };
  const report = await accepted(t, { nodes: [sheet, { shape: "box", scale: "1/0" }] });
  assert.deepEqual([report.triangles, report.bounds], [4, { min: [0, 0, 0], max: [1, 1, 1] }]);
  assert.equal(report.warnings.length, 1);
  assert.match(report.warnings[0], /nodes\[1\]\.scale: this formula never has a finite value$/);
});

const nest = (depth) => (depth ? [{ children: nest(depth - 1) }] : []);
const empty = (more) => ({ nodes: [], ...more });
const line = (steps) => ({ shape: "curve", steps, point: ["u", 0, 0] });

test("each limit is met exactly, and refused just beyond", async (t) => {
  const lines = times(19, () => line(99999));
  const padded = (text, size) => text + " ".repeat(size - text.length);
  for (const [limit, make, message] of [
    [32 << 20, (n) => padded('{"nodes": []}', n), /32/],
    [500, (n) => empty({ cues: times(n, () => ({})) }), /at most 500 cues/],
    [511, (n) => empty({ cues: [{ caption: "n".repeat(n) }] }), /at most 511 bytes/],
    [4095, (n) => empty({ cues: [{ notes: "n".repeat(n) }] }), /at most 4095 bytes/],
    [200000, (n) => one({ repeat: n }), /1 to 200000/],
    [200000, (n) => ({ nodes: [{ repeat: n - 1 }, {}] }), /at most 200000 nodes/],
    [400, (n) => one({ repeat: [500, n] }), /at most 200000 nodes/],
    [100, (n) => ({ nodes: nest(n) }), /at most 100 deep/],
    [4, (n) => one({ repeat: times(n, () => 2) }), /at most 4 deep/],
    [128, (n) => empty({ params: table(n, () => 0) }), /at most 128 entries/],
    [1024, (n) => empty({ formulas: table(n, () => "t") }), /at most 1024 entries/],
    [256, (n) => empty({ buttons: table(n - 1, () => ({})), wheel: {} }), /at most 256 bindings/],
    [127, (n) => one({ name: "n".repeat(n) }), /at most 127 bytes/],
    [127, (n) => empty({ params: { ["n".repeat(n)]: 0 } }), /at most 127 /],
    [255, (n) => empty({ title: "n".repeat(n) }), /at most 255 bytes/],
    [255, (n) => empty({ wheel: { label: "n".repeat(n) } }), /at most 255 bytes/],
    [1e12, (n) => one({ scale: n }), /-1e12 to 1e12/],
    [64, (n) => one({ shape: "sphere", steps: n }), /1 to 64/],
    [1000, (n) => one({ shape: "grid", steps: n }), /1 to 1000/],
    [100000, (n) => one(line(n)), /1 to 100000/],
    [100000, (n) => ({ nodes: [...lines, line(n - 1)] }), /at most 2000000 points/],
    [8192, (n) => one({ scale: padded("1", n) }), /at most 8192 bytes/],
    [200, (n) => one({ scale: `${"(".repeat(n - 1)}1${")".repeat(n - 1)}` }), /200 deep/],
    [
      5000,
      (n) =>
        one({ scale: `a${"+t".repeat(n - 3000)}` }, { formulas: { a: `t${"+t".repeat(3000)}` } }),
      /5000 in a chain/,
    ],
  ]) {
    await accepted(t, make(limit));
    assert.match(await refusal(t, make(limit + 1)), message);
  }
});

test("brackets nest at most 256 deep", async (t) => {
  const nested = (n) => `{"nodes": ${"[".repeat(n - 1)}${"]".repeat(n - 1)}}`;
  assert.match(await refusal(t, nested(256)), /expected an object/);
  assert.match(await refusal(t, nested(257)), /256 deep/);
});

test("a small file cannot ask for endless work", async (t) => {
  // Each level calls the one below twice.
  const doubling = (levels, leaf, call) => ({
    "f0(x)": leaf,
    ...Object.fromEntries(times(levels, (n) => [`f${n + 1}(x)`, call(`f${n}`)])),
  });
  const formulas = doubling(40, "x*x", (f) => `${f}(x + 1) + ${f}(x*3)`);
  const wordy = doubling(40, `x${" ".repeat(8000)}`, (f) => `${f}(x) + ${f}(x)`);
  const surface = { shape: "surface", steps: 1000, point: ["f8(u)", "v", 0] };
  for (const [scene, message] of [
    [one({ scale: "f40(t)" }, { formulas }), /limit of 4000000 operations/],
    [one({ scale: "f40(t)" }, { formulas: wordy }), /written out, the formulas pass the limit/],
    [one({ repeat: 2, scale: "f13(i)" }, { formulas }), /limit of 16384 operations/],
    [one({ repeat: 200000, scale: "f10(i)" }, { formulas }), /200000000 operations a frame/],
    [one(surface, { formulas }), /200000000 operations a frame/],
    [empty({ formulas, params: { a: { rate: "f11(a)" } } }), /limit of 4096 operations/],
    [one({ shape: "box", texture: `${"a".repeat(4092)}.png` }), /at most 4095 bytes/],
  ])
    assert.match(await refusal(t, scene), message);
});
