// The animation of imported models: interpolation, the choice of clip, skins and morphs.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as make from "../support/models.js";
import { startServer } from "../support/programs.js";

const { assertNear, box, BOX_BOUNDS, converted, daeSource, fbxArray, fbxModel, Gltf } = make;
const { refusal, save, survey } = make;

const alongX = (...places) => places.map((x) => [x, 0, 0]);
const placed = (files, keys) => ({
  "s.json": { nodes: [{ model: Object.keys(files)[0], ...keys }] },
  ...files,
});

async function assertBounds(t, files, keys, expected, tolerance) {
  const { bounds, warnings } = await survey(t, placed(files, keys));
  assert.deepEqual(warnings, []);
  assertNear(bounds, expected, tolerance);
}

/** Serves the files. `worldAt` pauses at a time, and gives the matrix of the node "part". */
async function serve(t, files) {
  const server = await startServer(t, save(files));
  async function worldAt(time) {
    await server.command({ type: "clock", time, paused: true });
    return (await server.state()).nodes.part.world;
  }
  return { ...server, worldAt };
}

test("STEP holds each value until the next key, and clips loop", async (t) => {
  const gltf = new Gltf().clip("a", 0, "translation", [0.5, 1, 2, 4], alongX(1, 5, -3, 9), "STEP");
  const { worldAt } = await serve(t, { "a.glb": gltf.glb() });
  for (const [time, x] of [
    [0, 1],
    [0.999, 1],
    [1, 5],
    [1.999, 5],
    [2, -3],
    [3.9, -3],
    [5.5, 5],
  ])
    assert.equal((await worldAt(time))[12], x, `at ${time}`);
});

/** The glTF specification's formula. Each key is [tangent in, value, tangent out]. */
function hermite(from, to, span, s) {
  const weights = [
    2 * s ** 3 - 3 * s ** 2 + 1,
    span * (s ** 3 - 2 * s ** 2 + s),
    3 * s ** 2 - 2 * s ** 3,
    span * (s ** 3 - s ** 2),
  ];
  const terms = [from[1], from[2], to[1], to[0]];
  return from[1].map((_, i) => terms.reduce((sum, term, n) => sum + weights[n] * term[i], 0));
}

test("CUBICSPLINE follows the specification's curve", async (t) => {
  const keys = [alongX(7, 0, 3), alongX(-2, 1, 1), alongX(0.5, 0, 9)];
  const gltf = new Gltf().clip("a", 0, "translation", [0, 2, 3], keys.flat(), "CUBICSPLINE");
  const { worldAt } = await serve(t, { "a.glb": gltf.glb() });
  for (const time of [0, 0.1, 0.77, 1.5, 1.97, 2, 2.3, 2.9]) {
    const expected =
      time < 2 ? hermite(keys[0], keys[1], 2, time / 2) : hermite(keys[1], keys[2], 1, time - 2);
    assertNear((await worldAt(time)).slice(12, 15), expected, 0.003);
  }
});

test("rotations are slerped, or splined and then normalised", async (t) => {
  const [still, start, end] = [
    [0, 0, 0, 0],
    [0, 0, 0, 1],
    [0, 0, Math.sin(1), Math.cos(1)],
  ];
  const keys = [
    [still, start, [0, 0, 2, 0]],
    [still, end, still],
  ];
  const splined = (s) => 2 * Math.atan2(...hermite(keys[0], keys[1], 1, s).slice(2));
  for (const [kind, values, angleAt] of [
    ["LINEAR", [start, end], (s) => 2 * s],
    ["CUBICSPLINE", keys.flat(), splined],
  ]) {
    const gltf = new Gltf().clip("a", 0, "rotation", [0, 1], values, kind);
    gltf.json.nodes[0].scale = [2, 2, 2];
    const { worldAt } = await serve(t, { "a.glb": gltf.glb() });
    for (const s of [0.1, 0.25, 0.8]) {
      const expected = [2 * Math.cos(angleAt(s)), 2 * Math.sin(angleAt(s))];
      assertNear((await worldAt(s)).slice(0, 2), expected, 0.005);
    }
  }
});

const twoClips = () => ({
  "a.glb": new Gltf()
    .clip("Walk", 0, "translation", [0, 1], alongX(10, 11))
    .clip("Run", 0, "translation", [0, 1], alongX(20, 24))
    .glb(),
});

test("a node chooses its clip, and its time in it", async (t) => {
  for (const [keys, x] of [
    [{}, 10],
    [{ clip: "Run" }, 20],
    [{ clip: 1, time: "t + 0.5" }, 22],
    [{ clip: false }, 0],
  ])
    await assertBounds(t, twoClips(), keys, [x, 0, 0, x + 1, 2, 3]);
  for (const clip of ["Trot", 2])
    assert.match(await refusal(t, placed(twoClips(), { clip })), /clip's name \(Walk, Run\)/);
  const still = placed({ "a.glb": new Gltf().glb() }, { clip: "Walk" });
  assert.match(await refusal(t, still), /no animation/);
});

test("a model served alone has a parameter and buttons for its clips", async (t) => {
  const server = await serve(t, twoClips());
  assertNear([(await server.worldAt(0.5))[12]], [10.5]);
  await server.command({ type: "set", name: "clip", value: 1 });
  assertNear([(await server.worldAt(0.25))[12]], [21]);
  await server.command({ type: "button", name: "Walk", down: true });
  assertNear([(await server.worldAt(0.25))[12]], [10.25]);

  await server.command({ type: "clock", paused: false });
  const { time, nodes } = await server.stateWhere("it plays on", (state) => state.time > 0.3);
  assertNear([nodes.part.world[12]], [10 + (time % 1)]);
});

test("clips that move separate nodes play together", async (t) => {
  const gltf = new Gltf()
    .with({ nodes: [{ children: [1] }, { mesh: 0 }] })
    .clip("Outer", 0, "translation", [0, 1], alongX(0, 2))
    .clip("Inner", 1, "translation", [0, 1], alongX(0, 20));
  await assertBounds(t, { "a.glb": gltf.glb() }, { time: 0.5 }, [11, 0, 0, 12, 2, 3]);
  await assertBounds(t, { "a.glb": gltf.glb() }, { time: 0.5, clip: "Outer" }, [1, 0, 0, 2, 2, 3]);
});

const translation = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/** The box's top follows a bone that rises from 2 to 6 in two seconds. */
function skinned() {
  const gltf = new Gltf();
  const joints = box().points.map(([, y]) => [y ? 1 : 0, 0, 0, 0]);
  gltf.primitive.attributes.JOINTS_0 = gltf.accessor(joints, Uint16Array);
  gltf.primitive.attributes.WEIGHTS_0 = gltf.accessor(Array(8).fill([1, 0, 0, 0]));
  const inverseBindMatrices = gltf.accessor([translation(0, 0, 0), translation(0, -2, 0)]);
  return gltf
    .clip(
      "Rise",
      2,
      "translation",
      [0, 2],
      [
        [0, 2, 0],
        [0, 6, 0],
      ],
    )
    .with({
      scenes: [{ nodes: [0, 1] }],
      nodes: [
        { name: "part", mesh: 0, skin: 0 },
        { name: "hip", children: [2] },
        { name: "neck", translation: [0, 2, 0] },
      ],
      skins: [{ joints: [1, 2], inverseBindMatrices }],
    });
}

for (const [name, command] of Object.entries({
  "plain.glb": "cp in.glb out.glb",
  "meshopt.glb": "gltfpack -cc -i in.glb -o out.glb",
  "draco.glb": "draco_transcoder -qp 16 -i in.glb -o out.glb",
})) {
  test(`the skin of ${name} follows its bones`, async (t) => {
    const files = { [name]: converted({ "in.glb": skinned().glb() }, command) };
    await assertBounds(t, files, { clip: false }, BOX_BOUNDS, 0.01);
    await assertBounds(t, files, { time: 1 }, [0, 0, 0, 1, 4, 3], 0.01);
  });
}

test("a skin may lack bind matrices, and share its mesh with another", async (t) => {
  const gltf = skinned();
  gltf.json.nodes.push({ mesh: 0, skin: 1 }, { translation: [10, 0, 0] });
  gltf.json.scenes[0].nodes.push(3, 4);
  gltf.json.skins.push({ joints: [1, 4] });
  await assertBounds(t, { "a.glb": gltf.glb() }, { time: 1 }, [0, 0, 0, 11, 4, 3]);
});

/** The box's one target doubles it. */
function morphed() {
  const gltf = new Gltf();
  gltf.primitive.targets = [{ POSITION: gltf.accessor(box().points) }];
  return gltf;
}
const grown = (scale) => BOX_BOUNDS.map((end) => end * scale);

test("a glTF's morph weights come from its clip, its node or its mesh", async (t) => {
  const gltf = morphed().clip("Grow", 0, "weights", [0, 2], [0, 1]);
  gltf.json.meshes[0].weights = [0.25];
  const packed = converted({ "in.glb": gltf.glb() }, "gltfpack -cc -i in.glb -o out.glb");
  for (const files of [{ "a.glb": gltf.glb() }, { "a.glb": packed }]) {
    await assertBounds(t, files, { time: 1 }, grown(1.5), 0.01);
    await assertBounds(t, files, { clip: false }, grown(1.25), 0.01);
  }
  const nodes = [
    { mesh: 0, weights: [1], children: [1] },
    { mesh: 0, scale: [-1, 1, 1] },
  ];
  await assertBounds(t, { "a.glb": morphed().with({ nodes }).glb() }, {}, [-1, 0, 0, 2, 4, 6]);
});

// ---- DAE

const daeClip = (target, values, type) => `<library_animations><animation id="clip">
${daeSource("times", [0, 2], ["TIME"])}${daeSource("values", values, ["X"], type)}
<sampler id="sampler"><input semantic="INPUT" source="#times"/>
<input semantic="OUTPUT" source="#values"/></sampler>
<channel source="#sampler" target="${target}"/></animation></library_animations>`;

test("the skin of a DAE follows its bones", async (t) => {
  const raised = (y) => [1, 0, 0, 0, 0, 1, 0, y, 0, 0, 1, 0, 0, 0, 0, 1];
  const libraries = `<library_controllers><controller id="skin"><skin source="#mesh">
${daeSource("joints", ["hip", "neck"], ["JOINT"], "Name")}
${daeSource("binds", [raised(0), raised(-2)], ["TRANSFORM"], "float4x4")}
${daeSource("weights", [1], ["WEIGHT"])}
<joints><input semantic="JOINT" source="#joints"/>
<input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
<vertex_weights count="8"><input semantic="JOINT" source="#joints" offset="0"/>
<input semantic="WEIGHT" source="#weights" offset="1"/><vcount>1 1 1 1 1 1 1 1</vcount>
<v>${box()
    .points.map(([, y]) => `${y / 2} 0`)
    .join(" ")}</v></vertex_weights>
</skin></controller></library_controllers>
${daeClip("ID2/transform", [raised(2), raised(6)], "float4x4")}`;
  const nodes = `<node id="ID1" sid="hip" name="bone" type="JOINT">
<node id="ID2" sid="neck" name="bone" type="JOINT">
<matrix sid="transform">${raised(2).join(" ")}</matrix></node></node>
<node id="part"><instance_controller url="#skin"><skeleton>#ID1</skeleton></instance_controller></node>`;
  const files = { "a.dae": make.dae(box(), { libraries, nodes }) };
  await assertBounds(t, files, { clip: false }, BOX_BOUNDS);
  await assertBounds(t, files, { time: 1 }, [0, 0, 0, 1, 4, 3]);
});

function daeMorph() {
  const libraries = `<library_controllers><controller id="morph">
<morph source="#mesh" method="NORMALIZED">
${daeSource("targets", ["large"], ["IDREF"], "IDREF")}
${daeSource("morph-weights", [0], ["MORPH_WEIGHT"])}
<targets><input semantic="MORPH_TARGET" source="#targets"/>
<input semantic="MORPH_WEIGHT" source="#morph-weights"/></targets>
</morph></controller></library_controllers>
${daeClip("part-morph-weights(0)", [0, 1])}`;
  const nodes = '<node id="part" name="part"><instance_controller url="#morph"/></node>';
  const geometries = make.daeGeometry("large", box(2));
  return { "a.dae": make.dae(box(), { geometries, libraries, nodes }) };
}

test("the morph of a DAE is left out by name, and its mesh is kept", async (t) => {
  const { bounds, warnings } = await survey(t, daeMorph());
  assertNear(bounds, BOX_BOUNDS);
  assert.match(warnings.join(), /the morph "morph" is left out/);
});

// ---- FBX

/** Moves one part of a property of object `owner` between two values, in two seconds. */
const fbxClip = (owner, property, part, values) => ({
  objects: [
    'AnimationStack: 90, "AnimStack::Take", "" {\n}\nAnimationLayer: 91, "AnimLayer::", "" {\n}',
    'AnimationCurveNode: 92, "AnimCurveNode::", "" {\n}\nAnimationCurve: 93, "AnimCurve::", "" {',
    [fbxArray("KeyTime", [0, 2 * 46186158000]), fbxArray("KeyValueFloat", values), "}"],
  ],
  links: [
    [91, 90],
    [92, 91],
    [92, owner, property],
    [93, 92, `d|${part}`],
  ],
});
const fbxWith = (objects, links, clip) => ({
  "a.fbx": make.fbx(box(), {
    objects: [objects, clip.objects],
    links: [[1, 2], [2, 0], ...links, ...clip.links],
  }),
});

test("an FBX's clips keep its pivots, pre-rotations and geometric transforms", async (t) => {
  const turn = fbxClip(2, "Lcl Rotation", "Z", [0, 180]);
  const slide = fbxClip(2, "Lcl Translation", "X", [0, 20]);
  for (const [vectors, clip, bounds] of [
    [{ "Lcl Translation": [5, 0, 0] }, turn, [3, 0, 0, 5, 1, 3]],
    [{ RotationPivot: [1, 2, 0] }, turn, [1, 1, 0, 3, 2, 3]],
    [{ PreRotation: [0, 0, 90], "Lcl Translation": [5, 0, 0] }, turn, [4, -2, 0, 5, 0, 3]],
    [{ PreRotation: [0, 0, 90], "Lcl Translation": [5, 0, 0] }, slide, [8, 0, 0, 10, 1, 3]],
    [{ RotationPivot: [1, 2, 0], "Lcl Translation": [5, 0, 0] }, turn, [6, 1, 0, 8, 2, 3]],
    [{ PreRotation: [0, 0, -60], PostRotation: [0, 0, 30] }, turn, BOX_BOUNDS],
    [{ PostRotation: [0, 0, 90] }, slide, [10, -1, 0, 12, 0, 3]],
    [{ PostRotation: [0, 0, 90], ScalingPivot: [1, 1, 1] }, turn, BOX_BOUNDS],
    [{ GeometricTranslation: [10, 0, 0] }, turn, [-2, 10, 0, 0, 11, 3]],
  ]) {
    const files = fbxWith(fbxModel(2, "part", vectors), [], clip);
    await t.test(JSON.stringify(vectors), (t) => assertBounds(t, files, { time: 1 }, bounds));
  }
});

test("the skin of an FBX follows its bones", async (t) => {
  const cluster = (id, vertices, y) => [
    `Deformer: ${id}, "SubDeformer::", "Cluster" {`,
    [fbxArray("Indexes", vertices), fbxArray("Weights", [1, 1, 1, 1])],
    fbxArray("Transform", translation(0, -y, 0)),
    [fbxArray("TransformLink", translation(0, y, 0)), "}"],
  ];
  const objects = [
    [fbxModel(2, "part"), fbxModel(3, "hip", {}, "LimbNode")],
    fbxModel(4, "neck", { "Lcl Translation": [0, 2, 0] }, "LimbNode"),
    [
      'Deformer: 5, "Deformer::", "Skin" {\n}',
      cluster(6, [0, 1, 4, 5], 0),
      cluster(7, [2, 3, 6, 7], 2),
    ],
  ];
  const links = [
    [3, 0],
    [4, 3],
    [5, 1],
    [6, 5],
    [7, 5],
    [3, 6],
    [4, 7],
  ];
  const files = fbxWith(objects, links, fbxClip(4, "Lcl Translation", "Y", [2, 6]));
  await assertBounds(t, files, { clip: false }, BOX_BOUNDS);
  await assertBounds(t, files, { time: 1 }, [0, 0, 0, 1, 4, 3]);
});

test("the blend shape of an FBX rests at 0, and follows its clip", async (t) => {
  const objects = [
    fbxModel(2, "part"),
    'Deformer: 3, "Deformer::", "BlendShape" {\n}',
    'Deformer: 4, "SubDeformer::large", "BlendShapeChannel" {\nDeformPercent: 0\n}',
    'Geometry: 5, "Geometry::large", "Shape" {',
    fbxArray("Indexes", [0, 1, 2, 3, 4, 5, 6, 7]),
    fbxArray("Vertices", box().points),
    fbxArray("Normals", Array(24).fill(0)),
    "}",
  ];
  const clip = fbxClip(4, "DeformPercent", "DeformPercent", [0, 100]);
  const files = fbxWith(
    objects,
    [
      [3, 1],
      [4, 3],
      [5, 4],
    ],
    clip,
  );
  assertNear((await survey(t, placed(files, { time: 1 }))).bounds, grown(1.5));
  const resting = await survey(t, placed(files, { clip: false }));
  assertNear(resting.bounds, BOX_BOUNDS);
  assert.match(resting.warnings.join(), /resting weights of FBX blend shapes/);
});
