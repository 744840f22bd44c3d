// Generated meshes: {positions, indices}, as typed arrays. The same call gives the same mesh.

const TURN = 2 * Math.PI;

/** Returns a source of repeatable numbers from 0 to 1. */
export function randomSource(state = 1) {
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

const pack = (positions, indices) => ({
  positions: Float32Array.from(positions),
  indices: Uint32Array.from(indices),
});

/** A point of a lumpy, wrinkled ball. Longitude `u` and latitude `v` run from 0 to 1. */
export function boulderPoint(u, v, roughness) {
  const ring = Math.sin(Math.PI * v);
  const [x, y, z] = [ring * Math.cos(TURN * u), Math.cos(Math.PI * v), ring * Math.sin(TURN * u)];
  const radius =
    1 +
    0.2 * Math.sin(4 * x + 1) * Math.sin(3 * y + 2 * z) +
    0.05 * Math.abs(Math.sin(9 * z + 5 * x * y)) +
    0.008 * Math.sin(47 * x + 9 * Math.sin(6 * y)) * Math.sin(41 * y + 13 * z) +
    roughness;
  return [radius * x, radius * y, radius * z];
}

/** The boulder's colour: bands, with a grid of dark lines that shows any distortion. */
export function boulderColor(u, v) {
  if ((u * 24 + 24) % 1 < 0.08 || (v * 12 + 12) % 1 < 0.08) return [40, 40, 50];
  return [170 + 60 * Math.sin(3 * TURN * u), 150 + 70 * Math.sin(14 * v), 60 + 150 * v];
}

/** Joins two rings of vertices, each closed by its first, taking whichever comes next. */
function stitch(upper, lower, places, indices) {
  const vertex = (ring, i) => ring.first + (i % ring.count);
  const turned = (ring, i) => places[2 * vertex(ring, i)] + Math.floor(i / ring.count);
  for (let i = 0, j = 0; i < upper.count || j < lower.count; ) {
    const above =
      j === lower.count || (i < upper.count && turned(upper, i + 1) < turned(lower, j + 1));
    const [a, b] = [vertex(upper, i), vertex(lower, j)];
    indices.push(a, above ? vertex(upper, ++i) : vertex(lower, ++j), b);
  }
}

/**
 * The boulder as a scanner would give it: uneven spacing, uneven valence and noise. It has at least
 * this many triangles. `places` has each vertex's longitude and latitude.
 */
export function scan(triangles) {
  const random = randomSource();
  const rings = Math.ceil(Math.sqrt((triangles * Math.PI) / 8) * 1.01);
  const [positions, places, indices] = [[], [], []];
  for (let row = 0, upper; row < rings; row++) {
    const even = 2 * rings * Math.sin((Math.PI * (row + 0.5)) / rings);
    const ring = { first: places.length / 2, count: Math.ceil(even * (0.7 + 0.6 * random())) + 2 };
    for (let i = 0; i < ring.count; i++) {
      const [u, v] = [(i + 0.7 * random()) / ring.count, (row + 0.3 + 0.4 * random()) / rings];
      places.push(u, v);
      positions.push(...boulderPoint(u, v, (0.2 * random()) / rings));
    }
    if (upper) stitch(upper, ring, places, indices);
    upper = ring;
  }
  return { ...pack(positions, indices), places };
}

/** Hills on an even grid, whose plain form gzip already shrinks well. */
export function terrain(triangles) {
  const side = Math.ceil(Math.sqrt(triangles / 2)) + 1;
  const [positions, indices] = [[], []];
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [(i % side) / side, Math.floor(i / side) / side];
    positions.push(x, 0.1 * Math.sin(9 * x + z) * Math.cos(7 * z) + 0.01 * Math.sin(60 * x * z), z);
    if (i % side > 0 && i > side) indices.push(i, i - side, i - 1, i - 1, i - side, i - side - 1);
  }
  return pack(positions, indices);
}

/** An upright gear with a bore, flat faces and sharp edges: 32 triangles to a tooth. */
export function gear(teeth, radius, height, [x, y, z] = [0, 0, 0]) {
  const [positions, indices] = [[], []];
  const steps = 4 * teeth;
  for (let i = 0; i < steps; i++) {
    const angle = (TURN * i) / steps + radius / height; // so that gears are not scaled copies
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [inner, outer] = [0.4 * radius, radius * (i % 4 < 2 ? 1 : 1 - 1.5 / teeth)];
    for (let corner = 0; corner < 4; corner++) {
      const reach = corner < 2 ? outer : inner;
      positions.push(x + reach * cos, y + (corner % 3 ? height : 0), z + reach * sin);
      const [a, b] = [4 * i + corner, 4 * i + ((corner + 1) % 4)];
      const [c, d] = [(a + 4) % (4 * steps), (b + 4) % (4 * steps)];
      indices.push(a, b, c, c, b, d);
    }
  }
  return pack(positions, indices);
}

export function merge(meshes) {
  const [positions, indices] = [[], []];
  for (const mesh of meshes) {
    for (const index of mesh.indices) indices.push(index + positions.length / 3);
    for (const number of mesh.positions) positions.push(number);
  }
  return pack(positions, indices);
}

/** Smooth normals, weighted by area. */
export function normalsOf({ positions, indices }) {
  const normals = new Float32Array(positions.length);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [s, t] = [(axis + 1) % 3, (axis + 2) % 3];
      const cross =
        (positions[b + s] - positions[a + s]) * (positions[c + t] - positions[a + t]) -
        (positions[b + t] - positions[a + t]) * (positions[c + s] - positions[a + s]);
      normals[a + axis] += cross;
      normals[b + axis] += cross;
      normals[c + axis] += cross;
    }
  }
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.hypot(normals[i], normals[i + 1], normals[i + 2]);
    for (let axis = 0; axis < 3; axis++) normals[i + axis] /= length;
  }
  return normals;
}
