// A client of the protocol, written from docs/protocol.md.

import { once } from "node:events";
import WebSocket from "ws";
import { until } from "./wait.js";

export const CHANNEL = { time: 0, paused: 2, theta: 3, phi: 4, firstParam: 12 };

const socketLink = (server) => `${server.join.replace(/^http/, "ws")}ws`;

function applyCourses(courses, message) {
  if (message.type === "state") courses.length = 0;
  for (const [channel, ...fields] of message.courses ?? []) {
    const [value, atMs = 0, , rate = 0, holds = 0, drift = 0, anchor = 0] = fields;
    courses[channel] = { value, at: atMs / 1000, rate, holds, drift, anchor };
  }
  if (message.type !== "move") return;
  const [atMs, , ...pairs] = message.d;
  for (let i = 0; i < pairs.length; i += 2)
    courses[pairs[i]] = { ...courses[pairs[i]], value: pairs[i + 1], at: atMs / 1000 };
}

/** Opens a socket, and says nothing. `options` are those of `ws`. */
export async function openSocket(t, server, options) {
  const ws = new WebSocket(socketLink(server), options);
  t.after(() => ws.terminate());
  const texts = [];
  const messages = [];
  const unread = [];
  const courses = [];
  let closure;
  ws.on("message", (data) => {
    const message = JSON.parse(data);
    texts.push(String(data));
    messages.push(message);
    unread.push(message);
    applyCourses(courses, message);
  });
  ws.on("close", (code, reason) => (closure = { code, reason: String(reason) }));
  ws.on("error", () => {}); // a close follows
  await once(ws, "open");

  const send = (message) =>
    ws.send(typeof message === "string" ? message : JSON.stringify(message));
  const next = (type) =>
    until(`a message of type ${type} arrives`, () => {
      const index = unread.findIndex((message) => message.type === type);
      if (index < 0 && closure) throw new Error(`closed with ${closure.code} before a ${type}`);
      return index >= 0 && unread.splice(index, 1)[0];
    });
  const now = async () => (send({ type: "ping" }), (await next("pong")).now);
  return {
    ws,
    /** Everything received so far, as it came and parsed. */
    texts,
    messages,
    /** The latest course of each channel. */
    courses,
    send,
    /** Takes the oldest message of a type that has not been taken. */
    next,
    /** The server's time, once it has dealt with everything sent before. */
    now,
    all: (type) => messages.filter((message) => message.type === type),
    closed: () => until("the socket closes", () => closure),
    /** Sends a message that must be accepted. */
    async command(message) {
      send(message);
      await now();
      const error = unread.find(({ type }) => type === "error");
      if (error) throw new Error(`${JSON.stringify(message)} was refused: ${error.message}`);
    },
    /** Sends a message, and returns why it was refused, or null if it was not. */
    async refusal(message) {
      send(message);
      await now();
      const index = unread.findIndex(({ type }) => type === "error");
      return index < 0 ? null : unread.splice(index, 1)[0].message;
    },
    /** Waits until the latest message of a type passes the test, and returns it. */
    latestWhere: (type, what, test) =>
      until(what, () => {
        const latest = messages.findLast((message) => message.type === type);
        return latest && test(latest) && latest;
      }),
    /** Waits until a channel's course passes the test, and returns it. */
    courseWhere: (channel, what, test) =>
      until(what, () => courses[channel] && test(courses[channel]) && courses[channel]),
  };
}

/** Says hello with these fields, and waits for the welcome and whatever state follows it. */
export async function join(t, server, fields = {}, options = {}) {
  const client = await openSocket(t, server, options);
  client.send({ type: "hello", protocol: 1, ...fields });
  const welcome = await client.next("welcome");
  const state = fields.transforms ? null : await client.next("state");
  return { ...client, welcome, state };
}

export const present = (t, server, options) => join(t, server, { key: server.key }, options);

/** Compares numbers, or arrays of them. */
export function assertNear(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const near = (value, i) => typeof value === "number" && Math.abs(value - wanted[i]) <= tolerance;
  if (got.length !== wanted.length || !got.every(near))
    throw new Error(`expected ${wanted} within ${tolerance}, got ${got}`);
}
