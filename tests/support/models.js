// Model files in every format, made from plain arrays, and the ways that tests look at them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { screenshot } from "./desktop.js";
import { run, scratchFolder, startServer } from "./programs.js";

// ---- Meshes: {points, faces}, with `colors` (0 to 255) or `uvs` (from the top left) if wanted

/** No two of its sides are equal, so that its bounds show how it was turned. */
export const box = (scale = 1, offset = [0, 0, 0]) => ({
  points: [0, 1, 2, 3, 4, 5, 6, 7].map((n) =>
    offset.map((start, axis) => start + scale * (axis + 1) * ((n >> axis) & 1)),
  ),
  faces: ["0231", "4576", "0154", "2673", "0462", "1375"].map((face) => [...face].map(Number)),
});
export const BOX_BOUNDS = [0, 0, 0, 1, 2, 3];

const rows = (text) => text.split(", ").map((row) => row.split(" ").map(Number));

/** It faces +z, and fills the view that `quadrants` takes. */
export const SQUARE = {
  points: rows("-1 -1 0, 1 -1 0, 1 1 0, -1 1 0"),
  uvs: rows("0 1, 1 1, 1 0, 0 0"),
  faces: [[0, 1, 2, 3]],
};

/** The same square as four, coloured as `flag` is. */
const FLAG_COLORS = rows("255 0 0, 0 255 0, 0 0 255, 255 255 0");
export const TILES = {
  points: rows("-1 1, 1 1, -1 -1, 1 -1").flatMap(([x, y]) =>
    SQUARE.points.map((point) => [(point[0] + x) / 2, (point[1] + y) / 2, 0]),
  ),
  colors: FLAG_COLORS.flatMap((color) => Array(4).fill(color)),
  faces: [0, 4, 8, 12].map((first) => [first, first + 1, first + 2, first + 3]),
};

export const triangles = ({ faces }) =>
  faces.flatMap((face) => face.slice(2).map((last, i) => [face[0], face[i + 1], last]));

// ---- Files

export const bytesOf = (Type, values) => Buffer.from(new Type(values.flat(2)).buffer);
const lines = (...parts) => parts.flat(Infinity).join("\n") + "\n";

/** A PNG in four colours, which `quadrants` reads as FLAG. */
export function flag(width = 16, height = width) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) {
    const quadrant = (i % width >= width / 2) + 2 * (i >= (width * height) / 2);
    png.data.set([...FLAG_COLORS[quadrant], 255], 4 * i);
  }
  return PNG.sync.write(png);
}
export const FLAG = "red green blue yellow";

export const obj = ({ points, faces, uvs }, ...head) =>
  lines(
    head,
    points.map((point) => `v ${point.join(" ")}`),
    uvs?.map(([u, v]) => `vt ${u} ${1 - v}`) ?? [],
    faces.map((face) => `f ${face.map((i) => (uvs ? `${i + 1}/${i + 1}` : i + 1)).join(" ")}`),
  );

export const textStl = (mesh) =>
  lines(
    "solid part",
    triangles(mesh).map((face) => [
      "facet normal 0 0 0\nouter loop",
      face.map((i) => `vertex ${mesh.points[i].join(" ")}`),
      "endloop\nendfacet",
    ]),
    "endsolid part",
  );

/** `attribute` gives a facet's last two bytes from its first corner's colour. */
export const binaryStl = (mesh, header = "", attribute = () => 0) =>
  Buffer.concat([
    Buffer.from(header.padEnd(80), "latin1"),
    bytesOf(Uint32Array, [triangles(mesh).length]),
    ...triangles(mesh).flatMap((face) => [
      bytesOf(Float32Array, [0, 0, 0, face.map((i) => mesh.points[i])]),
      bytesOf(Uint16Array, [attribute(mesh.colors?.[face[0]])]),
    ]),
  ]);

export function ply({ points, faces, colors }, format = "ascii") {
  const head = lines(
    `ply\nformat ${format} 1.0\nelement vertex ${points.length}`,
    [..."xyz"].map((axis) => `property float ${axis}`),
    colors ? ["red", "green", "blue"].map((name) => `property uchar ${name}`) : [],
    faces ? `element face ${faces.length}\nproperty list uchar int vertex_indices` : [],
    "end_header",
  );
  const text = format === "ascii";
  const words = (Type, values) =>
    format.includes("big") ? bytesOf(Type, values).swap32() : bytesOf(Type, values);
  const vertex = (point, color = []) =>
    text ? lines([...point, ...color].join(" ")) : [words(Float32Array, point), color];
  const face = (corners) =>
    text
      ? lines([corners.length, ...corners].join(" "))
      : [[corners.length], words(Int32Array, corners)];
  const parts = [points.map((point, i) => vertex(point, colors?.[i])), (faces ?? []).map(face)];
  return Buffer.concat([head, ...parts.flat(2)].map((part) => Buffer.from(part)));
}

/** A COLLADA <source>, whose `type` is float, float4x4, Name or IDREF. */
export function daeSource(id, values, names, type = "float") {
  const array = type === "float4x4" ? "float_array" : `${type}_array`;
  const flat = values.flat();
  const params = names.map((name) => `<param name="${name}" type="${type}"/>`).join("");
  return `<source id="${id}">
<${array} id="${id}-array" count="${flat.length}">${flat.join(" ")}</${array}>
<technique_common><accessor source="#${id}-array" count="${values.length}"
 stride="${flat.length / values.length}">${params}</accessor></technique_common></source>`;
}

export const daeGeometry = (id, mesh) => `<geometry id="${id}"><mesh>
${daeSource(`${id}-points`, mesh.points, ["X", "Y", "Z"])}
<vertices id="${id}-vertices"><input semantic="POSITION" source="#${id}-points"/></vertices>
<triangles count="${triangles(mesh).length}">
<input semantic="VERTEX" source="#${id}-vertices" offset="0"/>
<p>${triangles(mesh).flat().join(" ")}</p></triangles></mesh></geometry>`;

export function dae(mesh, { asset = "", geometries = "", libraries = "", nodes } = {}) {
  return `<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>${asset}</asset>
<library_geometries>${daeGeometry("mesh", mesh)}${geometries}</library_geometries>${libraries}
<library_visual_scenes><visual_scene id="scene">
${nodes ?? '<node id="part"><instance_geometry url="#mesh"/></node>'}
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
`;
}

export const fbxArray = (name, values) =>
  `${name}: *${values.flat().length} {\na: ${values.flat()}\n}`;

/** `vectors` are properties such as {"Lcl Translation": [1, 2, 3]}. */
export function fbxModel(id, name, vectors = {}, kind = "Mesh") {
  const properties = Object.entries(vectors).map(([key, v]) => `P: "${key}","Vector3D","","",${v}`);
  return lines(
    `Model: ${id}, "Model::${name}", "${kind}" {`,
    "Properties70: {",
    properties,
    "}\n}",
  );
}

/** Text FBX. The mesh is object 1; a link is [child, parent] or [child, parent, property]. */
export function fbx(mesh, { up = 1, objects = [fbxModel(2, "part")], links } = {}) {
  const corners = mesh.faces.map((face) => [...face.slice(0, -1), ~face.at(-1)]);
  return lines(
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}",
    `GlobalSettings: {\nProperties70: {\nP: "UpAxis","int","Integer","",${up}\n}\n}`,
    'Objects: {\nGeometry: 1, "Geometry::", "Mesh" {',
    [fbxArray("Vertices", mesh.points), fbxArray("PolygonVertexIndex", corners), "}"],
    [objects, "}\nConnections: {"],
    (links ?? rows("1 2, 2 0")).map(([child, parent, key]) =>
      key ? `C: "OP",${child},${parent},"${key}"` : `C: "OO",${child},${parent}`,
    ),
    "}",
  );
}

/** The same document as a text FBX from `fbx`, in binary, with its arrays deflated. */
export function binaryFbx(text) {
  const sized = (type, bytes) => [Buffer.from(type), bytesOf(Uint32Array, [bytes.length]), bytes];
  function property(word, name) {
    if (word.startsWith('"')) {
      const [kind, label] = word.slice(1, -1).split("::");
      return sized("S", Buffer.from(label === undefined ? kind : `${label}\0\x01${kind}`));
    }
    if (name === "P" || name === "FBXVersion")
      return [Buffer.from("I"), bytesOf(Int32Array, [word])];
    return [Buffer.from("L"), bytesOf(BigInt64Array, [BigInt(word)])];
  }
  function array(name, values) {
    const [type, Type] = name === "Vertices" ? ["d", Float64Array] : ["i", Int32Array];
    const packed = deflateSync(bytesOf(Type, values));
    return [Buffer.from(type), bytesOf(Uint32Array, [values.length, 1, packed.length]), packed];
  }

  let file = Buffer.concat([
    Buffer.from("Kaydara FBX Binary  \0\x1a\0"),
    bytesOf(Uint32Array, [7400]),
  ]);
  const append = (...parts) => (file = Buffer.concat([file, ...parts]));
  const open = [];
  for (const [, name, numbers, words, opens] of text.matchAll(
    /^(?:(\w+): (?:\*\d+ {\na: (.*)\n}|(.*?) ?({)?)|})$/gm,
  )) {
    if (name) {
      const properties = numbers
        ? [array(name, numbers.split(","))]
        : (words.match(/"[^"]*"|[-\d]+/g) ?? []).map((word) => property(word, name));
      const bytes = Buffer.concat(properties.flat());
      open.push(file.length);
      append(bytesOf(Uint32Array, [0, properties.length, bytes.length]));
      append(Buffer.from([name.length]), Buffer.from(name), bytes);
    } else {
      append(Buffer.alloc(13));
    }
    if (!opens) file.writeUInt32LE(file.length, open.pop());
  }
  return append(Buffer.alloc(13));
}

function zip(files) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, packed] = [Buffer.from(path), deflateRawSync(content)];
    const fields = Buffer.concat([
      bytesOf(Uint16Array, [20, 0, 8, 0, 33]),
      gzipSync(content).subarray(-8, -4), // its CRC
      bytesOf(Uint32Array, [packed.length, Buffer.byteLength(content), name.length]),
    ]);
    entries.push(Buffer.concat([Buffer.from("PK\x03\x04"), fields, name, packed]));
    directory.push(Buffer.from("PK\x01\x02\x14\0"), fields, Buffer.alloc(10));
    directory.push(bytesOf(Uint32Array, [offset]), name);
    offset += entries.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  return Buffer.concat([
    ...entries,
    listing,
    Buffer.from("PK\x05\x06"),
    bytesOf(Uint16Array, [0, 0, entries.length, entries.length]),
    bytesOf(Uint32Array, [listing.length, offset]),
    Buffer.alloc(2),
  ]);
}

/** The mesh is object 1. `model`, `object` and `paint(face)` give those elements' attributes. */
export function threeMf(mesh, options = {}) {
  const { model = "", resources = "", object = "", paint = () => "", files = {} } = options;
  const { assemblies = "", build = '<item objectid="1"/>' } = options;
  const SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing";
  const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
  const vertex = ([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`;
  const triangle = (f) => `<triangle v1="${f[0]}" v2="${f[1]}" v3="${f[2]}" ${paint(f)}/>`;
  return zip({
    "[Content_Types].xml": `<Types xmlns="${PACKAGE}/content-types"/>`,
    "_rels/.rels": `<Relationships xmlns="${PACKAGE}/relationships"><Relationship Id="rel0"
 Target="/3D/3dmodel.model" Type="${SCHEMAS}/2013/01/3dmodel"/></Relationships>`,
    "3D/3dmodel.model": `<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02"
 ${model}><resources>${resources}<object id="1" name="part" type="model" ${object}><mesh>
<vertices>${mesh.points.map(vertex).join("")}</vertices>
<triangles>${triangles(mesh).map(triangle).join("")}</triangles>
</mesh></object>${assemblies}</resources><build>${build}</build></model>`,
    ...files,
  });
}

/** A glTF of one mesh in one node. Change `json` and `primitive` freely, then write it out. */
export class Gltf {
  #binary = Buffer.alloc(0);
  json = { asset: { version: "2.0" }, bufferViews: [], accessors: [], scenes: [{ nodes: [0] }] };

  constructor(mesh = box()) {
    const attributes = { POSITION: this.accessor(mesh.points) };
    if (mesh.uvs) attributes.TEXCOORD_0 = this.accessor(mesh.uvs);
    if (mesh.colors) {
      attributes.COLOR_0 = this.accessor(mesh.colors.map((color) => color.map((c) => c / 255)));
    }
    this.primitive = { attributes, indices: this.accessor(triangles(mesh).flat(), Uint16Array) };
    this.json.meshes = [{ primitives: [this.primitive] }];
    this.json.nodes = [{ name: "part", mesh: 0 }];
  }

  view(bytes) {
    const view = { buffer: 0, byteOffset: this.#binary.length, byteLength: bytes.length };
    this.#binary = Buffer.concat([this.#binary, bytes, Buffer.alloc(-bytes.length & 3)]);
    return this.json.bufferViews.push(view) - 1;
  }

  accessor(values, Type = Float32Array) {
    const width = values[0].length ?? 1;
    const ends = (pick) =>
      Array.from({ length: width }, (_, i) => pick(...values.map((value) => value[i] ?? value)));
    this.json.accessors.push({
      bufferView: this.view(bytesOf(Type, values)),
      componentType: Type === Float32Array ? 5126 : 5123,
      count: values.length,
      type: { 1: "SCALAR", 16: "MAT4" }[width] ?? `VEC${width}`,
      min: ends(Math.min),
      max: ends(Math.max),
    });
    return this.json.accessors.length - 1;
  }

  /** `image` is a URI or a file's bytes; `use` is added to the material's use of it. */
  texture(image, use = {}) {
    const embedded = () => ({ bufferView: this.view(image), mimeType: "image/png" });
    this.json.images = [typeof image === "string" ? { uri: image } : embedded()];
    this.json.textures = [{ source: 0 }];
    return this.material({
      pbrMetallicRoughness: { baseColorTexture: { index: 0, ...use }, metallicFactor: 0 },
    });
  }

  material(material) {
    this.json.materials = [material];
    this.primitive.material = 0;
    return this;
  }

  clip(name, node, path, times, values, interpolation = "LINEAR") {
    const sampler = { input: this.accessor(times), output: this.accessor(values), interpolation };
    const channel = { sampler: 0, target: { node, path } };
    (this.json.animations ??= []).push({ name, samplers: [sampler], channels: [channel] });
    return this;
  }

  with(members) {
    Object.assign(this.json, members);
    return this;
  }

  get binary() {
    return this.#binary;
  }

  /** Without a `uri` for the binary data, it is embedded. */
  text(uri = `data:application/octet-stream;base64,${this.#binary.toString("base64")}`) {
    const buffers = [{ uri, byteLength: this.#binary.length }];
    return JSON.stringify({ ...this.json, buffers }, null, 1);
  }

  glb() {
    const text = JSON.stringify({ ...this.json, buffers: [{ byteLength: this.#binary.length }] });
    const json = Buffer.from(text + " ".repeat(-Buffer.byteLength(text) & 3));
    const size = 28 + json.length + this.#binary.length;
    return Buffer.concat([
      bytesOf(Uint32Array, [0x46546c67, 2, size, json.length, 0x4e4f534a]),
      json,
      bytesOf(Uint32Array, [this.#binary.length, 0x004e4942]),
      this.#binary,
    ]);
  }
}

/** Writes files into a new folder, and returns the path of the first. Objects become JSON. */
export function save(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content.constructor === Object ? JSON.stringify(content) : content);
  }
  return join(folder, Object.keys(files)[0]);
}

/** What another program makes of some files. The last file that it names is the result. */
export function converted(files, command) {
  const [program, ...args] = command.split(" ");
  const cwd = dirname(save(files));
  execFileSync(program, args, { cwd, stdio: "pipe" });
  return readFileSync(
    join(
      cwd,
      args.findLast((word) => !word.startsWith("-")),
    ),
  );
}

// ---- Looking

/** What `check --json` says, with the bounds as six numbers. `files` may be a path. */
export async function survey(t, files, ...args) {
  const path = typeof files === "string" ? files : save(files);
  const { code, stdout, stderr } = await run(t, "scenecast", ["check", path, "--json", ...args]);
  assert.equal(code, 0, stderr);
  const report = JSON.parse(stdout);
  return { ...report, bounds: [...report.bounds.min, ...report.bounds.max] };
}

/** The message of a `check` that must fail. */
export async function refusal(t, files) {
  const path = typeof files === "string" ? files : save(files);
  const { code, stdout, stderr } = await run(t, "scenecast", ["check", path]);
  assert.equal(code, 1, stdout);
  assert.ok(stderr.startsWith(`${path}:`), stderr);
  return stderr.slice(path.length);
}

export function assertNear(actual, expected, tolerance = 1e-3) {
  const near = expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance);
  assert.ok(near && actual.length === expected.length, `got ${actual}, expected ${expected}`);
}

/** A scene that looks straight at SQUARE. */
export const facing = (node) => ({
  background: "black",
  camera: { projection: "orthographic", size: 2, theta: 90, phi: 0, target: [0, 0, 0] },
  light: { from: [0, 1, 1], color: "white", shadows: false },
  nodes: [node],
});

/** The colours that a server shows at top left, top right, bottom left and bottom right. */
export async function quadrantsOn(t, server) {
  const NAMES = ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"];
  const { data } = await screenshot(t, server.join, { width: 64, height: 64 });
  const names = rows("16 16, 48 16, 16 48, 48 48").map(([x, y]) => {
    const color = [...data.subarray(4 * (64 * y + x)).subarray(0, 3)];
    const bright = Math.max(...color, 60) * 0.7;
    return NAMES[color.reduce((bits, level) => 2 * bits + (level > bright), 0)];
  });
  return names.join(" ");
}

/** The same, for the model that is the first of the files. */
export async function quadrants(t, files) {
  const scene = facing({ model: Object.keys(files)[0] });
  return quadrantsOn(t, await startServer(t, save({ "scene.json": scene, ...files })));
}
