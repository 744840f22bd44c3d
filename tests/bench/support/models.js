// Large models of the kinds that are hard to make light. Each function returns a saved file.

import { PNG } from "pngjs";
import { glb, pointPly, saveModel, stl } from "./model-files.js";
import {
  boulderColor,
  boulderPoint,
  gear,
  merge,
  normalsOf,
  randomSource,
  scan,
} from "./surfaces.js";

export const scanModel = (triangles) => saveModel("scan.stl", stl(scan(triangles)));

// An atlas has a tile for each patch of longitude and latitude. Neighbours lie far apart in it.
const PATCH_SHARE = 0.7; // of a tile's side; the rest is for the triangles that stick out of it
const tileOfPatch = (patch, tiles) => (patch * 397) % tiles ** 2;

/** Cuts a scan along the ragged edges of its patches. */
function unwrap(mesh, tiles) {
  const smooth = normalsOf(mesh);
  const [positions, normals, uvs] = [[], [], []];
  const copies = new Map();
  const indices = mesh.indices.map((vertex, i) => {
    const leader = mesh.indices[i - (i % 3)];
    const [column, row] = [0, 1].map((axis) => Math.floor(mesh.places[2 * leader + axis] * tiles));
    const tile = tileOfPatch(row * tiles + column, tiles);
    const key = vertex * tiles ** 2 + tile;
    if (copies.has(key)) return copies.get(key);

    const across = mesh.places[2 * vertex] * tiles - column - 0.5;
    const down = mesh.places[2 * vertex + 1] * tiles - row - 0.5;
    const offsets = [across - tiles * Math.round(across / tiles), down]; // longitude wraps
    const corner = [tile % tiles, Math.floor(tile / tiles)];
    uvs.push(...offsets.map((offset, axis) => (corner[axis] + 0.5 + offset * PATCH_SHARE) / tiles));
    positions.push(...mesh.positions.subarray(3 * vertex, 3 * vertex + 3));
    normals.push(...smooth.subarray(3 * vertex, 3 * vertex + 3));
    return copies.set(key, copies.size).size - 1;
  });
  const floats = (numbers) => Float32Array.from(numbers);
  return { positions: floats(positions), normals: floats(normals), uvs: floats(uvs), indices };
}

/** A PNG of the atlas, with grain on every pixel. */
function paintAtlas(side, tiles, colorAt) {
  const random = randomSource();
  const data = Buffer.alloc(3 * side * side);
  const span = side / tiles;
  const place = (patch, pixel) => (patch + 0.5 + ((pixel + 0.5) / span - 0.5) / PATCH_SHARE) / tiles;
  for (let patch = 0; patch < tiles ** 2; patch++) {
    const tile = tileOfPatch(patch, tiles);
    const first = span * ((tile % tiles) + side * Math.floor(tile / tiles));
    for (let y = 0; y < span; y++) {
      for (let x = 0; x < span; x++) {
        const color = colorAt(place(patch % tiles, x), place(Math.floor(patch / tiles), y));
        const [at, grain] = [3 * (first + y * side + x), 40 * random() - 20];
        for (let part = 0; part < 3; part++) data[at + part] = color[part] + grain;
      }
    }
  }
  const rgb = { colorType: 2, inputColorType: 2, inputHasAlpha: false };
  const options = { ...rgb, filterType: 0, deflateLevel: 0 };
  return PNG.sync.write({ width: side, height: side, data }, options);
}

/** A scan in `tiles` squared UV islands, with maps of colour, roughness and normals. */
export function texturedModel(triangles, side, tiles) {
  const maps = [boulderColor, (u, v) => [128, 120 + 100 * v, 20], () => [128, 128, 235]];
  const material = {
    pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicRoughnessTexture: { index: 1 } },
    normalTexture: { index: 2 },
  };
  const looks = { materials: [material], images: maps.map((map) => paintAtlas(side, tiles, map)) };
  return saveModel("textured.glb", glb([{ ...unwrap(scan(triangles), tiles), material: 0 }], looks));
}

/** A block of named gears, no two alike. */
export function partsModel(count) {
  const random = randomSource();
  const side = Math.ceil(Math.cbrt(count));
  const parts = Array.from({ length: count }, (_, i) => ({
    ...gear(6 + (i % 7), 0.3 + 0.2 * random(), 0.1 + 0.5 * random()),
    material: i % 3,
    node: {
      name: `Gear ${i}`,
      translation: [i, i / side ** 2, i / side].map((n) => (Math.floor(n) % side) + 0.2 * random()),
    },
  }));
  const materials = [0.05, 0.3, 0.8].map((red) => ({
    pbrMetallicRoughness: { baseColorFactor: [red, 0.3, 0.85 - red, 1], metallicFactor: 0 },
  }));
  return saveModel("parts.glb", glb(parts, { materials }));
}

/** One flat-shaded mesh: thin decks, each covered with gears on slender shafts. */
export function cadModel(gearsAcross) {
  const random = randomSource();
  const solids = [];
  for (const y of [0, 0.35, 0.7]) {
    solids.push(gear(90, 1.05, 0.004, [0, y, 0]));
    for (let i = 0; i < gearsAcross ** 2; i++) {
      const cell = [i % gearsAcross, Math.floor(i / gearsAcross)];
      const [x, z] = cell.map((n) => (2 * n + 1) / gearsAcross - 1);
      if (Math.abs(Math.hypot(x, z) - 0.72) > 0.25) continue;
      const height = 0.02 + 0.1 * random();
      solids.push(gear(4, 0.006, height + 0.04, [x, y, z]));
      solids.push(gear(16 + (i % 20), 0.9 / gearsAcross, 0.012, [x, y + height, z]));
    }
  }
  return saveModel("cad.stl", stl(merge(solids)));
}

/** Coloured points, scattered over the boulder in no order. */
export function cloudModel(count) {
  const random = randomSource();
  function scatter() {
    const [u, v] = [random(), Math.acos(2 * random() - 1) / Math.PI];
    const grain = 20 * random();
    const color = boulderColor(u, v).map((level) => level + grain);
    return { position: boulderPoint(u, v, 0.002 * random()), color };
  }
  return saveModel("cloud.ply", pointPly(count, scatter));
}
