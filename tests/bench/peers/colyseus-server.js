// A lecture on Colyseus: `colyseus-server.js HZ` prints {"port":N}. The room is at its cheapest:
// float32 fields, poses worked out once for each patch, no compression, and pings as rare as ours.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { LECTURE_NODES, sharedSeconds, swarmX, swarmY, swarmZ } from "./world.js";

const PING_INTERVAL_MS = 50000;
const SEAT_PATIENCE_S = 180;

const Place = schema({ x: t.float32(), y: t.float32(), z: t.float32() }, "Place");
const State = schema(
  { time: t.float64(), theta: t.float32(), phi: t.float32(), nodes: t.array(Place) },
  "State",
);

class Lecture extends Room {
  onCreate() {
    this.autoDispose = false;
    this.seatReservationTimeout = SEAT_PATIENCE_S;
    this.patchRate = 1000 / Number(process.argv[2]);
    this.state = new State({ theta: 0, phi: 0 });
    for (let i = 0; i < LECTURE_NODES; i++) this.state.nodes.push(new Place());
    this.onMessageBytes(0, (_, bytes) => {
      const drag = new DataView(bytes.buffer, bytes.byteOffset);
      this.state.theta += 360 * drag.getFloat32(0, true);
      this.state.phi += 360 * drag.getFloat32(4, true);
    });
  }

  onBeforePatch(state) {
    const time = (state.time = sharedSeconds());
    state.nodes.forEach((node, i) => {
      node.x = swarmX(i, time);
      node.y = swarmY(i, time);
      node.z = swarmZ(i, time);
    });
  }
}

const transport = new WebSocketTransport({ pingInterval: PING_INTERVAL_MS });
const server = new Server({ transport, greet: false });
server.define("lecture", Lecture);
await server.listen(0, "127.0.0.1");
console.log(JSON.stringify({ port: transport.server.address().port }));
