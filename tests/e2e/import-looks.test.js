// The colours and textures of imported models, and pictures as the textures of shapes.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as make from "../support/models.js";
import { run, scratchFolder, startServer } from "../support/programs.js";
import { until } from "../support/wait.js";

const { converted, facing, FLAG, flag, Gltf, quadrants, quadrantsOn, refusal, save } = make;
const { SQUARE, survey, TILES } = make;

const flagAs = (extension, options = "-strip") =>
  converted({ "in.png": flag(64) }, `convert in.png ${options} out.${extension}`);
const square = () => new Gltf(SQUARE);
const texturedObj = (path) => ({
  "a.obj": make.obj(SQUARE, "mtllib a.mtl", "usemtl paint"),
  "a.mtl": `newmtl paint\nKd 0.1 0.1 0.1\nmap_Kd ${path}\n`,
});
const fiveBits = (color) => color.reduce((bits, level) => (bits << 5) | (level >> 3), 0);
const TILE_COLORS = ["#FF0000", "#00FF00", "#0000FF", "#FFFF00"];
const tile = (face) => face[0] >> 2;

const FLAGS = {
  "a GLB's texture": () => ({ "a.glb": square().texture(flag()).glb() }),
  "a quantized GLB's texture": () => ({
    "a.glb": converted(
      { "in.glb": square().texture(flag()).glb() },
      "gltfpack -cc -i in.glb -o o.glb",
    ),
  }),
  "a Draco GLB's texture": () => ({
    "a.glb": converted(
      { "in.glb": square().texture(flag()).glb() },
      "draco_transcoder -i in.glb -o o.glb",
    ),
  }),
  "a Draco GLB's vertex colours": () => {
    const gltf = new Gltf(TILES);
    const bytes = gltf.view(Buffer.from(TILES.colors.flatMap((color) => [...color, 0])));
    gltf.json.bufferViews[bytes].byteStride = 4;
    gltf.json.accessors[1] = {
      bufferView: bytes,
      componentType: 5121,
      normalized: true,
      count: 16,
      type: "VEC3",
    };
    return { "a.glb": converted({ "in.glb": gltf.glb() }, "draco_transcoder -i in.glb -o o.glb") };
  },
  "a glTF's WebP texture": () => {
    const textures = [{ extensions: { EXT_texture_webp: { source: 0 } } }];
    const gltf = square()
      .texture("a.webp")
      .with({ textures, extensionsRequired: ["EXT_texture_webp"] });
    return { "a.gltf": gltf.text(), "a.webp": flagAs("webp") };
  },
  "a glTF's vertex colours": () => ({ "a.glb": new Gltf(TILES).glb() }),
  ...Object.fromEntries(
    ["tga", "bmp", "gif"].map((kind) => [
      `an OBJ's .${kind} texture`,
      () => ({ ...texturedObj(`a.${kind}`), [`a.${kind}`]: flagAs(kind, "-orient TopLeft") }),
    ]),
  ),
  "an OBJ's texture": () => ({ ...texturedObj("my flag.jpg "), "my flag.jpg": flagAs("jpg") }),
  "an OBJ's materials, in two files": () => {
    const paint = (i) => `newmtl m${i}\nKd ${TILES.colors[4 * i].map((c) => c / 255).join(" ")}\n`;
    const faces = TILES.faces.map(
      (face, i) => `usemtl m${i}\nf ${face.map((n) => n + 1).join(" ")}\n`,
    );
    return {
      "a.obj": make.obj({ ...TILES, faces: [] }, "mtllib a.mtl b.mtl") + faces.join(""),
      "a.mtl": paint(0) + paint(1),
      "b.mtl": "\ufeff" + (paint(2) + paint(3)).replaceAll("\n", "\r\n"),
    };
  },
  "an OBJ's vertex colours": () => {
    const points = TILES.points.map((point, i) => [
      ...point,
      ...TILES.colors[i].map((c) => c / 255),
    ]);
    return { "a.obj": make.obj({ ...TILES, points }) };
  },
  "an OBJ's vertex colours, out of 255,": () => {
    const dimmed = TILES.colors.map((color) => color.map((level) => (level ? 200 : 40)));
    const points = TILES.points.map((point, i) => [...point, ...dimmed[i]]);
    return { "a.obj": make.obj({ ...TILES, points }) };
  },
  "a text PLY's colours": () => ({ "a.ply": make.ply(TILES) }),
  "a binary PLY's colours": () => ({ "a.ply": make.ply(TILES, "binary_little_endian") }),
  "a VisCAM STL's colours": () => ({
    "a.stl": make.binaryStl(TILES, "", (color) => 0x8000 | fiveBits(color)),
  }),
  "a Materialise STL's colours": () => ({
    "a.stl": make.binaryStl(TILES, "COLOR=\xff\xff\0\xff", ([red, green, blue]) =>
      red && green ? 0x8000 : fiveBits([blue, green, red]),
    ),
  }),
  "a DAE's texture": () => ({
    "a.dae": converted(texturedObj("a.png"), "assimp export a.obj out.dae"),
    "a.png": flag(),
  }),
  "an FBX's texture": () => ({
    "a.fbx": converted(texturedObj("a.png"), "assimp export a.obj out.fbx -ffbxa"),
    "a.png": flag(),
  }),
  "a 3MF's materials": () => {
    const bases = TILE_COLORS.map((color) => `<base name="${color}" displaycolor="${color}"/>`);
    const resources = `<basematerials id="5">${bases.join("")}</basematerials>`;
    return { "a.3mf": make.threeMf(TILES, { resources, paint: (f) => `pid="5" p1="${tile(f)}"` }) };
  },
  "a 3MF's colour group": () => {
    const colors = TILE_COLORS.map((color) => `<m:color color="${color}"/>`);
    const resources = `<m:colorgroup id="5">${colors.join("")}</m:colorgroup>`;
    const options = { resources, object: 'pid="5" pindex="0"', paint: (f) => `p1="${tile(f)}"` };
    return { "a.3mf": make.threeMf(TILES, options) };
  },
  "a 3MF's texture": () => {
    const corners = [...SQUARE.uvs]
      .reverse()
      .map(([u, v]) => `<m:tex2coord u="${u}" v="${1 - v}"/>`);
    const resources = `<m:texture2d id="4" path="/3D/Textures/a.png" contenttype="image/png"/>
      <m:texture2dgroup id="5" texid="4">${corners.join("")}</m:texture2dgroup>`;
    const paint = (face) => `pid="5" ${face.map((n, i) => `p${i + 1}="${3 - n}"`).join(" ")}`;
    return {
      "a.3mf": make.threeMf(SQUARE, { resources, paint, files: { "3D/Textures/a.png": flag() } }),
    };
  },
};

for (const [what, content] of Object.entries(FLAGS)) {
  test(`${what} shows`, async (t) => {
    const files = content();
    assert.deepEqual((await survey(t, files)).warnings, []);
    assert.equal(await quadrants(t, files), FLAG);
  });
}

test("a texture transform scales, then rotates, then offsets", async (t) => {
  for (const [transform, seen] of [
    [{ offset: [0.5, 0.5], scale: [0.5, 1] }, "yellow yellow green green"],
    [{ rotation: Math.PI / 2 }, "blue red yellow green"],
  ]) {
    const gltf = square().texture(flag(), { extensions: { KHR_texture_transform: transform } });
    assert.equal(await quadrants(t, { "a.glb": gltf.glb() }), seen);
  }
});

test("a mirrored node still shows its front", async (t) => {
  const gltf = new Gltf(TILES).material({ pbrMetallicRoughness: { metallicFactor: 0 } });
  gltf.json.nodes[0].scale = [-1, 1, 1];
  assert.equal(await quadrants(t, { "a.glb": gltf.glb() }), "green red yellow blue");
});

test("a required extension is refused by name, and an optional one warned of", async (t) => {
  const needing = (key) => ({
    "a.glb": square()
      .with({ [key]: ["KHR_texture_basisu"] })
      .glb(),
  });
  assert.match(await refusal(t, needing("extensionsRequired")), /requires .* KHR_texture_basisu/);
  assert.match((await survey(t, needing("extensionsUsed"))).warnings.join(), /KHR_texture_basisu/);

  const lattice = 'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02"';
  const file = make.threeMf(SQUARE, { model: `${lattice} requiredextensions="m b"` });
  assert.match(await refusal(t, { "a.3mf": file }), /requires .*beamlattice/);
});

test("what is missing or left out is named, and the rest is shown", async (t) => {
  const { "a.obj": withoutMaterials } = texturedObj("");
  const paintedFaces =
    `${make.ply(SQUARE)}`.replace("end_header", "property uchar red\n$&").trim() + " 255\n";
  for (const [files, warning] of [
    [{ "a.gltf": square().texture("gone.png").text() }, /"gone.png" is missing/],
    [
      { "a.gltf": square().texture("b.png").text(), "b.png": flag().subarray(0, 60) },
      /"b.png".*damaged/,
    ],
    [texturedObj("gone.png"), /"gone.png" is missing/],
    [{ ...texturedObj("-s 2 2 1 -o 0 0 0 a.png"), "a.png": flag() }, /scale and offset .*a.png/],
    [{ "a.ply": paintedFaces }, /colours of its faces/],
    [{ "a.obj": withoutMaterials }, /"a.mtl" is missing/],
    [{ "a.obj": withoutMaterials, "a.mtl": "" }, /material "paint"/],
    [
      { "a.obj": withoutMaterials, "a.mtl": "newmtl paint\nmap_Ks s.png\n" },
      /specular map "s.png"/,
    ],
  ]) {
    const { triangles, warnings } = await survey(t, files);
    assert.deepEqual([triangles, warnings.length], [2, 1], warnings.join());
    assert.match(warnings[0], warning);
  }
});

test("a texture that is found under another name is reported", async (t) => {
  for (const [spelt, actual] of [
    ["textures\\wood.png", "textures/wood.png"],
    ["old%20wood.png", "old wood.png"],
    ["WOOD.PNG", "Textures/wood.png"],
    ["C:\\Users\\Ana\\Desktop\\wood.png", "wood.png"],
    ["/home/nobody/art/wood.png", "textures/wood.png"],
  ]) {
    const { warnings } = await survey(t, { ...texturedObj(spelt), [actual]: flag() });
    assert.deepEqual(warnings, [`a.obj: using "${actual}" for "${spelt}"`]);
  }
  const elsewhere = await survey(t, { ...texturedObj("wood.png"), "maps/wood.png": flag() });
  assert.match(elsewhere.warnings.join(), /"wood.png" is missing/);
});

test("saving a model's texture shows it anew", async (t) => {
  const path = save({
    "s.json": facing({ model: "a.obj" }),
    ...texturedObj("a.png"),
    "a.png": flag(),
  });
  const server = await startServer(t, path);
  writeFileSync(join(dirname(path), "a.png"), flagAs("png", "-flip"));
  await until(
    "it is flipped",
    async () => (await quadrantsOn(t, server)) === "blue yellow red green",
  );
});

// ---- Pictures on shapes

const poster = (name) => facing({ shape: "plane", size: 2, rotation: [90, 0, 0], texture: name });

/** A JPEG that notes how its camera was held, followed by something private. */
function photograph(orientation) {
  const tiff = [0x4949, 42, 8, 0, 1, 0x112, 3, 1, 0, orientation, 0, 0, 0];
  const exif = Buffer.concat([
    Buffer.from("Exif\0\0"),
    make.bytesOf(Uint16Array, tiff),
    Buffer.from("my home"),
  ]);
  const jpeg = flagAs("jpg");
  return Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from([255, 0xe1, 0, exif.length + 2]),
    exif,
    jpeg.subarray(2),
  ]);
}

test("a photograph is turned as its camera noted, whenever it is saved", async (t) => {
  const path = save({ "s.json": poster("a.jpg"), "a.jpg": photograph(1) });
  const server = await startServer(t, path);
  assert.equal(await quadrantsOn(t, server), FLAG);
  for (const [orientation, seen] of [
    [3, "yellow blue green red"],
    [6, "blue red yellow green"],
    [7, "yellow green blue red"],
    [8, "green yellow red blue"],
  ]) {
    writeFileSync(join(dirname(path), "a.jpg"), photograph(orientation));
    await until(`it shows ${seen}`, async () => (await quadrantsOn(t, server)) === seen);
  }
});

/** All that is kept of a picture, from which viewers are served. */
async function baked(t, name, bytes) {
  const cache = scratchFolder();
  const scene = save({ "s.json": poster(name), [name]: bytes });
  await run(t, "scenecast", ["check", scene], { env: { XDG_CACHE_HOME: cache } });
  const [entry] = readdirSync(join(cache, "scenecast"));
  const bundle = readFileSync(join(cache, "scenecast", entry));
  return bundle.subarray(bundle.indexOf("RIFF"));
}

test("a picture loses its metadata, and is scaled down if large", async (t) => {
  const size = (webp) =>
    converted({ "a.webp": webp }, "convert a.webp size.pgm").toString().split("\n")[1];
  const photo = await baked(t, "a.jpg", photograph(1));
  assert.equal(size(photo), "64 64");
  assert.doesNotMatch(photo.toString("latin1"), /exif|my home/i);
  assert.equal(size(await baked(t, "a.png", flag(4096, 64))), "2048 32");
});

test("a picture that cannot be used is refused with the cause", async (t) => {
  for (const [content, cause] of [
    ["", /empty/],
    ["hello", /not a PNG, JPEG/],
    [flag().subarray(0, 60), /damaged or cut short/],
    [flagAs("jpg").subarray(0, -20), /damaged or cut short/],
    [flag(20000, 2), /20000x2 pixels, and the limit/],
  ])
    assert.match(await refusal(t, { "s.json": poster("a.png"), "a.png": content }), cause);
});
