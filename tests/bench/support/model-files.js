// Writes meshes (surfaces.js) as the bytes of model files.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../support/programs.js";

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const padding = (size, filler) => Buffer.alloc(-size & 3, filler);

/** Writes a file into a folder of its own, and returns its path. */
export function saveModel(name, bytes) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
}

export function stl({ positions, indices }) {
  const file = Buffer.alloc(84 + (50 * indices.length) / 3);
  const view = new DataView(file.buffer, file.byteOffset);
  view.setUint32(80, indices.length / 3, true);
  indices.forEach((index, i) => {
    const at = 84 + 50 * Math.floor(i / 3) + 12 * (1 + (i % 3));
    for (let axis = 0; axis < 3; axis++)
      view.setFloat32(at + 4 * axis, positions[3 * index + axis], true);
  });
  return file;
}

export function obj({ positions, indices }) {
  const lines = [];
  const number = (i) => positions[i].toFixed(6);
  for (let i = 0; i < positions.length; i += 3)
    lines.push(`v ${number(i)} ${number(i + 1)} ${number(i + 2)}\n`);
  for (let i = 0; i < indices.length; i += 3)
    lines.push(`f ${indices[i] + 1} ${indices[i + 1] + 1} ${indices[i + 2] + 1}\n`);
  return lines.join("");
}

/** `pointAt(i)` gives a position and a colour. */
export function pointPly(count, pointAt) {
  const properties = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"];
  const head = [
    "ply\nformat binary_little_endian 1.0",
    `element vertex ${count}`,
    ...properties.map((property) => `property ${property}`),
    "end_header\n",
  ];
  const body = new DataView(new ArrayBuffer(15 * count));
  for (let i = 0; i < count; i++) {
    const { position, color } = pointAt(i);
    for (let axis = 0; axis < 3; axis++) {
      body.setFloat32(15 * i + 4 * axis, position[axis], true);
      body.setUint8(15 * i + 12 + axis, color[axis]);
    }
  }
  return Buffer.concat([Buffer.from(head.join("\n")), bytesOf(body)]);
}

function boundsOf(positions) {
  const [min, max] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  positions.forEach((number, i) => {
    min[i % 3] = Math.min(min[i % 3], number);
    max[i % 3] = Math.max(max[i % 3], number);
  });
  return { min, max };
}

/**
 * A plain indexed GLB, with a node for each mesh. A mesh may also have `normals`, `uvs`, a
 * `material` and the fields of its `node`. Texture i shows the PNG `images[i]`.
 */
export function glb(meshes, { materials, images } = {}) {
  const [FLOAT, UNSIGNED_INT] = [5126, 5125];
  const [pieces, bufferViews, accessors] = [[], [], []];
  let size = 0;
  function addView(bytes) {
    bufferViews.push({ buffer: 0, byteOffset: size, byteLength: bytes.length });
    pieces.push(bytes, padding(bytes.length, 0));
    size += bytes.length + pieces.at(-1).length;
    return bufferViews.length - 1;
  }
  function addAccessor(array, width, bounds) {
    const [type, componentType] = width > 1 ? [`VEC${width}`, FLOAT] : ["SCALAR", UNSIGNED_INT];
    const [bufferView, count] = [addView(bytesOf(array)), array.length / width];
    return accessors.push({ bufferView, componentType, type, count, ...bounds }) - 1;
  }
  const primitiveOf = ({ positions, normals, uvs, indices, material }) => ({
    attributes: {
      POSITION: addAccessor(positions, 3, boundsOf(positions)),
      NORMAL: normals && addAccessor(normals, 3),
      TEXCOORD_0: uvs && addAccessor(uvs, 2),
    },
    indices: addAccessor(indices, 1),
    material,
  });

  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: meshes.map((_, i) => i) }],
    nodes: meshes.map(({ node }, mesh) => ({ mesh, ...node })),
    meshes: meshes.map((mesh) => ({ primitives: [primitiveOf(mesh)] })),
    materials,
    textures: images?.map((_, source) => ({ source })),
    images: images?.map((png) => ({ bufferView: addView(png), mimeType: "image/png" })),
    accessors,
    bufferViews,
    buffers: [{ byteLength: size }],
  });
  const json = Buffer.concat([Buffer.from(text), padding(text.length, " ")]);
  const words = (...numbers) => bytesOf(Uint32Array.from(numbers));
  return Buffer.concat([
    ...[Buffer.from("glTF"), words(2, 28 + json.length + size)],
    ...[words(json.length), Buffer.from("JSON"), json],
    ...[words(size), Buffer.from("BIN\0"), ...pieces],
  ]);
}
