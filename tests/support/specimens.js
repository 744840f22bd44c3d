// Small models to look at, written as GLB files, and the way to the Khronos samples.

import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { PNG } from "pngjs";
import { ROOT, scratchFolder } from "./programs.js";

export const SAMPLES = resolve(ROOT, process.env.SCENECAST_SAMPLES ?? "../shared/models");

/** Options for a test that reads them. */
export const NEEDS_SAMPLES = {
  skip: !existsSync(SAMPLES) && `no samples at ${SAMPLES}: set SCENECAST_SAMPLES to their folder`,
};

export const MODE = { points: 0, lines: 1 };

/** Returns the file's path. */
export function save(name, content, folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** A square PNG. `paint(u, v)` gives [r, g, b, a] from 0 to 1, and v counts down. */
export function png(side, paint) {
  const picture = new PNG({ width: side, height: side });
  for (let i = 0; i < side * side; i++) {
    const color = paint(((i % side) + 0.5) / side, (Math.floor(i / side) + 0.5) / side);
    for (let c = 0; c < 4; c++) picture.data[4 * i + c] = Math.round(255 * (color[c] ?? 1));
  }
  return PNG.sync.write(picture);
}

/** A grid of squares. `vertex(u, v)` gives glTF attributes by name, and v counts down. */
export function sheet(steps, vertex) {
  const mesh = { indices: [] };
  for (let row = 0; row <= steps; row++) {
    for (let column = 0; column <= steps; column++) {
      for (const [name, values] of Object.entries(vertex(column / steps, row / steps)))
        (mesh[name] ??= []).push(...values);
      const at = row * (steps + 1) + column;
      const below = at + steps + 1;
      if (row < steps && column < steps)
        mesh.indices.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return mesh;
}

/** A square of side 1 that faces +z. */
export const tile = () =>
  sheet(1, (u, v) => ({ POSITION: [u - 0.5, 0.5 - v, 0], NORMAL: [0, 0, 1], TEXCOORD_0: [u, v] }));

/** A ball of radius 1 with no normals, roughened by `lumps`, then placed. */
export const ball = (steps, { lumps = 0, place = (point) => point } = {}) =>
  sheet(steps, (u, v) => {
    const [around, down] = [2 * Math.PI * (u % 1), Math.PI * v];
    const ring = v % 1 && Math.sin(down);
    const [x, y, z] = [ring * Math.sin(around), Math.cos(down), ring * Math.cos(around)];
    const radius = 1 + lumps * Math.sin(40 * x) * Math.sin(40 * y) * Math.sin(40 * z);
    return { POSITION: place([radius * x, radius * y, radius * z]) };
  });

function chunk(type, bytes, filler) {
  const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
  const length = Buffer.from(Uint32Array.of(padded.length).buffer);
  return Buffer.concat([length, Buffer.from(type), padded]);
}

/** Each part is a glTF node, with its `mesh`, `mode` and `material` in place. A material's textures
 * are indices into `pictures`. */
export function glb(parts, pictures = []) {
  const [bufferViews, accessors, materials, meshes, stored] = [[], [], [], [], []];
  let byteOffset = 0;
  function store(bytes) {
    bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length });
    stored.push(bytes, Buffer.alloc(-bytes.length & 3));
    byteOffset += bytes.length + (-bytes.length & 3);
    return bufferViews.length - 1;
  }
  function access(name, values) {
    const width = { indices: 1, TEXCOORD_0: 2 }[name] ?? 3;
    const array = width === 1 ? Uint32Array.from(values) : Float32Array.from(values);
    accessors.push({
      bufferView: store(Buffer.from(array.buffer)),
      componentType: width === 1 ? 5125 : 5126,
      type: width === 1 ? "SCALAR" : `VEC${width}`,
      count: values.length / width,
    });
    return accessors.length - 1;
  }
  const nodes = parts.map(({ mesh, mode, material, ...node }) => {
    const { indices, ...attributes } = Object.fromEntries(
      Object.entries(mesh).map(([name, values]) => [name, access(name, values)]),
    );
    const primitive = { attributes, indices, mode };
    if (material) primitive.material = materials.push(material) - 1;
    return { ...node, mesh: meshes.push({ primitives: [primitive] }) - 1 };
  });
  const images = pictures.map((bytes) => ({ bufferView: store(bytes), mimeType: "image/png" }));
  const lists = { nodes, meshes, materials, accessors, bufferViews, images };
  const document = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [...nodes.keys()] }],
    buffers: [{ byteLength: byteOffset }],
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    ...(images.length > 0 && { textures: images.map((_, source) => ({ source })) }),
  };
  const json = chunk("JSON", Buffer.from(JSON.stringify(document)), " ");
  const binary = chunk("BIN\0", Buffer.concat(stored), 0);
  const header = Uint32Array.of(0x46546c67, 2, 12 + json.length + binary.length);
  return Buffer.concat([Buffer.from(header.buffer), json, binary]);
}

/** A material that is not metal, unless `finish` says so. */
export const paint = (baseColorFactor, finish = {}, rest = {}) => ({
  pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0, ...finish },
  ...rest,
});

/** A tile whose top half is red and whose bottom half is blue, by its texture. */
export const flag = () =>
  glb(
    [{ mesh: tile(), material: paint([1, 1, 1, 1], { baseColorTexture: { index: 0 } }) }],
    [png(64, (_, v) => (v < 0.5 ? [1, 0, 0] : [0, 0, 1]))],
  );

/** Too large to go to a phone unasked. */
export const boulder = () => glb([{ mesh: ball(500, { lumps: 0.03 }) }]);

/** Posts to `api/ROUTE`, and returns the answer's fields and its `status`. */
export async function postFile(server, route, body, key = server.key) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(`${server.join}api/${route}`, { method: "POST", headers, body });
  return { status: response.status, ...(await response.json()) };
}
