// The geometry, tree, size and axes of models in every format.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { screenshot } from "../support/desktop.js";
import * as make from "../support/models.js";
import { alike, coverage } from "../support/picture.js";
import { startServer } from "../support/programs.js";
import { NEEDS_SAMPLES, SAMPLES } from "../support/specimens.js";

const { assertNear, box, BOX_BOUNDS, converted, fbxModel, Gltf, save, survey } = make;
const source = () => ({ "in.glb": new Gltf().glb() });

async function assertShows(t, files, bounds, triangles = 12) {
  const report = await survey(t, files);
  assert.deepEqual([report.triangles, report.warnings], [triangles, []]);
  assertNear(report.bounds, bounds);
}

function sparseBox() {
  const gltf = new Gltf({ ...box(), points: Array(8).fill([0, 0, 0]) });
  const [indices, values] = [[1, 2, 3, 4, 5, 6, 7], box().points.slice(1)];
  delete gltf.json.accessors[0].bufferView;
  gltf.json.accessors[0].sparse = {
    count: 7,
    indices: { bufferView: gltf.view(Buffer.from(indices)), componentType: 5121 },
    values: { bufferView: gltf.view(make.bytesOf(Float32Array, values)) },
  };
  return gltf.glb();
}

/** Its first byte of data is a line feed, which a careless reader takes for part of the header. */
function plyStartingWithNewline() {
  const bytes = make.ply(box(), "binary_little_endian");
  bytes[bytes.indexOf("end_header\n") + 11] = 10;
  return bytes;
}

const BOXES = {
  "embedded.gltf": () => new Gltf().text(),
  "plain.glb": () => new Gltf().glb(),
  "sparse.glb": sparseBox,
  "no scenes.glb": () => new Gltf().with({ scenes: undefined }).glb(),
  "quantized.glb": () => converted(source(), "gltfpack -i in.glb -o out.glb"),
  "meshopt.glb": () => converted(source(), "gltfpack -cc -i in.glb -o out.glb"),
  "draco.glb": () => converted(source(), "draco_transcoder -qp 16 -i in.glb -o out.glb"),
  "quads.obj": () => make.obj(box()),
  "Windows é.OBJ": () => "\ufeff" + make.obj(box()).replaceAll("\n", "\r\n"),
  "indented.obj": () => make.obj(box()).replace(/^/gm, "  "),
  "no last newline.obj": () => make.obj(box()).trim(),
  "text.stl": () => make.textStl(box()),
  "capitals.stl": () => make.textStl(box()).toUpperCase(),
  "binary.stl": () => make.binaryStl(box()),
  "binary, headed solid.stl": () => make.binaryStl(box(), "solid part"),
  "text.ply": () => make.ply(box()),
  "Windows.ply": () => make.ply(box()).toString().replaceAll("\n", "\r\n"),
  "trailing spaces.ply": () => make.ply(box()).toString().replaceAll("\n", " \n"),
  "blank lines.ply": () => make.ply(box()).toString().replaceAll("\n", "\n\n"),
  "little.ply": () => make.ply(box(), "binary_little_endian"),
  "big.ply": () => make.ply(box(), "binary_big_endian"),
  "newline.ply": plyStartingWithNewline,
  "plain.dae": () => make.dae(box()),
  "centimetres.dae": () => make.dae(box(), { asset: '<unit meter="0.01"/>' }),
  "text.fbx": () => make.fbx(box()),
  "binary.fbx": () => make.binaryFbx(make.fbx(box())),
  "plain.3mf": () => make.threeMf(box()),
  "thumbnail.3mf": () => make.threeMf(box(), { files: { "Metadata/thumbnail.png": make.flag() } }),
};

for (const [name, content] of Object.entries(BOXES)) {
  test(`${name} has the box's triangles and bounds`, (t) =>
    assertShows(t, { [name]: content() }, BOX_BOUNDS));
}

test("a glTF finds its data under an escaped name", (t) => {
  const gltf = new Gltf();
  const files = { "a.gltf": gltf.text("my%20data/b.bin"), "my data/b.bin": gltf.binary };
  return assertShows(t, files, BOX_BOUNDS);
});

test("points and lines are kept", async (t) => {
  const { points } = box();
  for (const format of ["ascii", "binary_little_endian"]) {
    await assertShows(t, { "a.ply": make.ply({ points }, format) }, BOX_BOUNDS, 0);
    await assertShows(t, { "a.ply": make.ply({ points, faces: [] }, format) }, BOX_BOUNDS, 0);
  }
  const mixed = make.obj(box()) + "v 0 0 -4\nv 9 0 0\nl 1 9\np 10\n";
  await assertShows(t, { "a.obj": mixed }, [0, 0, -4, 9, 2, 3]);
});

test("a text STL may hold several solids", (t) => {
  const text = make.textStl(box()) + make.textStl(box(1, [5, 0, 0]));
  return assertShows(t, { "a.stl": text }, [0, 0, 0, 6, 2, 3], 24);
});

test("each of a glTF's instances is placed within its node", (t) => {
  const gltf = new Gltf().with({ extensionsUsed: ["EXT_mesh_gpu_instancing"] });
  const attributes = {
    TRANSLATION: gltf.accessor([0, 10, 20].map((x) => [x, 0, 0])),
    SCALE: gltf.accessor([1, 1, 2].map((scale) => [scale, scale, scale])),
  };
  gltf.json.nodes[0].translation = [0, 1, 0];
  gltf.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
  return assertShows(t, { "a.glb": gltf.glb() }, [0, 1, 0, 22, 5, 6], 36);
});

test("a 3MF places its items and their components", (t) => {
  const moved = (x, y) => `transform="1 0 0 0 1 0 0 0 1 ${x} ${y} 0"`;
  const assemblies = `<object id="2" type="model"><components><component objectid="1"/>
    <component objectid="1" ${moved(5, 0)}/></components></object>`;
  const file = make.threeMf(box(), { assemblies, build: `<item objectid="2" ${moved(0, 10)}/>` });
  return assertShows(t, { "a.3mf": file }, [0, 10, 0, 6, 12, 3], 24);
});

const TREES = {
  "a.glb": () => {
    const arm = { name: "Upper arm", translation: [1, 0, 0], children: [1] };
    return new Gltf()
      .with({ nodes: [arm, { name: "Händ & wrist", translation: [0, 2, 0], mesh: 0 }] })
      .glb();
  },
  "a.dae": () =>
    make.dae(box(), {
      nodes: `<node id="ID1" name="Upper arm"><translate>1 0 0</translate>
        <node name='Händ &amp; wrist'><translate>0 2 0</translate>
        <instance_geometry url="#mesh"/></node></node>`,
    }),
  "a.fbx": () =>
    make.fbx(box(), {
      objects: [
        fbxModel(2, "Händ & wrist", { "Lcl Translation": [0, 2, 0] }),
        // A geometric transform moves a node's mesh, and not its children.
        fbxModel(3, "Upper arm", { "Lcl Translation": [1, 0, 0], GeometricTranslation: [0, 0, 7] }),
      ],
      links: [
        [1, 2],
        [2, 3],
        [3, 0],
      ],
    }),
};

for (const [name, content] of Object.entries(TREES)) {
  test(`${name} keeps its tree and names`, async (t) => {
    const server = await startServer(t, save({ [name]: content() }));
    const place = async () => (await server.state()).nodes["Händ & wrist"].world.slice(12, 15);
    assert.deepEqual(Object.keys((await server.state()).nodes), ["Upper arm", "Händ & wrist"]);
    assertNear(await place(), [1, 2, 0]);
    await server.command({ type: "parent", node: "Händ & wrist", to: null });
    assertNear(await place(), [0, 2, 0]);
  });
}

test("names that are taken get a number, and the scene's own come first", async (t) => {
  const nodes = [{ model: "a.obj", position: [1, 0, 0] }, { model: "a.obj" }, { name: "lid" }];
  const server = await startServer(
    t,
    save({ "s.json": { nodes }, "a.obj": make.obj(box(), "o lid") }),
  );
  const places = Object.entries((await server.state()).nodes).map(([name, { world }]) => [
    name,
    world[12],
  ]);
  assert.deepEqual(Object.fromEntries(places), { lid: 0, "lid.2": 1, "lid.3": 0 });
});

test("a model of any size, anywhere, is framed alike", async (t) => {
  const picture = async (mesh) => {
    const server = await startServer(t, save({ "a.stl": make.binaryStl(mesh) }));
    return screenshot(t, server.join, { width: 160, height: 120 });
  };
  const usual = await picture(box());
  assert.ok(coverage(usual) > 0.1);
  for (const [scale, start] of [
    [1e-6, 0],
    [1e-3, 0],
    [1e6, 0],
    [1, 1e4],
    [64, 4e6],
  ]) {
    const mesh = box(scale, [start, start, start]);
    const { bounds } = await survey(t, { "a.stl": make.binaryStl(mesh) });
    assertNear(
      bounds,
      BOX_BOUNDS.map((end) => start + scale * end),
      scale / 1000,
    );
    assert.ok(alike(await picture(mesh), usual), `scaled by ${scale}, at ${start}`);
  }
});

test("detail that is lost to a far offset is warned of", async (t) => {
  const far = make.obj(box(1, [5e5, 4e6, 0]), "o first") + "o second\nf 1 2 3\n";
  assert.match((await survey(t, { "a.obj": far })).warnings.join(), /far from the origin/);
});

const STOOD_UP = [0, 0, -2, 1, 3, 0];

test("a declared up axis is honoured, even against --up", async (t) => {
  for (const [files, bounds] of [
    [{ "a.dae": make.dae(box(), { asset: "<up_axis>Z_UP</up_axis>" }) }, STOOD_UP],
    [{ "a.dae": make.dae(box(), { asset: "<up_axis>X_UP</up_axis>" }) }, [-2, 0, 0, 0, 1, 3]],
    [{ "a.dae": make.dae(box(), { asset: "<up_axis>Y_UP</up_axis>" }) }, BOX_BOUNDS],
    [{ "a.fbx": make.fbx(box(), { up: 2 }) }, STOOD_UP],
  ]) {
    await assertShows(t, files, bounds);
    const overruled = await survey(t, files, "--up", "z");
    assertNear(overruled.bounds, bounds);
    assert.match(overruled.warnings.join(), /says which way is up/);
  }
});

test("--up z and a node's up turn a file that declares no axis", async (t) => {
  for (const name of ["binary.stl", "plain.3mf", "plain.glb", "plain.dae"]) {
    const files = { [name]: BOXES[name]() };
    assertNear((await survey(t, files, "--up", "z")).bounds, STOOD_UP);
    await assertShows(t, { "s.json": { nodes: [{ model: name, up: "z" }] }, ...files }, STOOD_UP);
  }
});

test("the Khronos samples import without a warning", NEEDS_SAMPLES, async (t) => {
  const names = readdirSync(SAMPLES, { recursive: true }).filter((name) =>
    /\.gl(b|tf)$/.test(name),
  );
  assert.ok(names.length >= 12);
  for (const name of names) {
    const { triangles, warnings } = await survey(t, join(SAMPLES, name));
    assert.ok(triangles > 0, name);
    assert.deepEqual(warnings, []);
  }
});
