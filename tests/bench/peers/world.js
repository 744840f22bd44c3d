// What every peer shows: the swarm of support/swarm.js, and a camera that a drag turns.

export const LECTURE_NODES = 100;

/** The first byte of a message. Colyseus's numbers serve for Bun too, and for crowd.c. */
export const CODE = { joined: 10, state: 14, patch: 15, bytes: 17, ping: 18 };

/** Where node `i` is at time `t`, by axis. */
export const swarmX = (i, t) => 5 * Math.cos(t + 0.1 * i);
export const swarmY = (i, t) => 2 * Math.sin(2 * t + 0.2 * i);
export const swarmZ = (i, t) => 5 * Math.sin(3 * t + 0.3 * i);

/** Every process reads the same clock, so a peer's viewers know the server's time exactly. */
export const sharedSeconds = () => (performance.timeOrigin + performance.now()) / 1000;

/** Bun's poses are 16-bit, in these steps to a unit. */
export const STEPS_PER_UNIT = 4096;

/** Where the fields of Bun's patch begin, in bytes. */
export const PATCH = { time: 1, theta: 9, phi: 13, nodes: 18 };
