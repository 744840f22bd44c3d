// A lecture on Bun's publish(): `bun-server.js HZ` prints {"port":N}. Each patch is one binary
// message for everyone, with 16 bits to a coordinate.

import {
  CODE,
  LECTURE_NODES,
  PATCH,
  STEPS_PER_UNIT,
  sharedSeconds,
  swarmX,
  swarmY,
  swarmZ,
} from "./world.js";

const patch = Buffer.alloc(PATCH.nodes + 6 * LECTURE_NODES);
const places = new Int16Array(patch.buffer, patch.byteOffset + PATCH.nodes, 3 * LECTURE_NODES);
const camera = { theta: 0, phi: 0 };

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request) => void server.upgrade(request),
  websocket: {
    open(socket) {
      socket.subscribe("lecture");
      socket.send(Uint8Array.of(CODE.joined));
    },
    message(socket, bytes) {
      if (bytes[0] === CODE.ping) socket.send(bytes);
      if (bytes[0] !== CODE.bytes) return;
      camera.theta += 360 * bytes.readFloatLE(2);
      camera.phi += 360 * bytes.readFloatLE(6);
    },
  },
});

function publish() {
  const time = sharedSeconds();
  patch[0] = CODE.patch;
  patch.writeDoubleLE(time, PATCH.time);
  patch.writeFloatLE(camera.theta, PATCH.theta);
  patch.writeFloatLE(camera.phi, PATCH.phi);
  for (let i = 0; i < LECTURE_NODES; i++) {
    places[3 * i] = Math.round(STEPS_PER_UNIT * swarmX(i, time));
    places[3 * i + 1] = Math.round(STEPS_PER_UNIT * swarmY(i, time));
    places[3 * i + 2] = Math.round(STEPS_PER_UNIT * swarmZ(i, time));
  }
  server.publish("lecture", patch);
}

setInterval(publish, 1000 / Number(process.argv[2]));
console.log(JSON.stringify({ port: server.port }));
