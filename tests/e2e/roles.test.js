// Who may do what in a lecture, and who is told what.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import test from "node:test";
import { program, ROOT, startServer, startServerAt } from "../support/programs.js";
import { assertNear, CHANNEL, join, openSocket, present } from "../support/socket.js";
import { flag, postFile, save } from "../support/specimens.js";
import { until } from "../support/wait.js";

const WRONG_KEY = "0".repeat(32);

const SCENE = {
  params: { radius: { value: 4, min: 0, max: 1000 } },
  camera: { distance: 16, theta: 90, phi: 0, target: [0, 0, 0] },
  nodes: [{ name: "hub" }, { name: "moon", shape: "sphere" }],
  keys: { ArrowUp: { hold: { radius: 2 } }, KeyS: { step: { radius: 1 } } },
  buttons: { Grow: { step: { radius: 1 } } },
  cues: [
    { caption: "First", notes: "planted-note", set: { radius: 2 } },
    { caption: "planted-caption" },
  ],
};

async function startPaused(t, file = save("orbit.json", JSON.stringify(SCENE))) {
  const server = await startServerAt(t, file, 1);
  return { ...server, file };
}

const lend = (server, client) => server.command({ type: "grant", id: client.welcome.id });
const set = (name, value) => ({ type: "set", name, value });
const key = (code, down = true) => ({ type: "key", code, down });

async function offerPairing(presenter) {
  await presenter.command({ type: "pair" });
  return new URL(presenter.all("pairing").at(-1).link).hash.replace("#pair=", "");
}

// ---- Every message against every role

const [NOBODY, ANYONE, DRIVER, PRESENTER] = [0, 1, 2, 3];

// A sound example of each message, and the least rank that may send it.
const MESSAGES = [
  [ANYONE, { type: "hand", up: true }],
  [ANYONE, { type: "watch", on: true }],
  [DRIVER, key("KeyS")],
  [DRIVER, { type: "button", name: "Grow", down: true }],
  [DRIVER, { type: "drag", dx: 0.1 }],
  [DRIVER, { type: "wheel", dy: 1 }],
  [DRIVER, set("radius", 3)],
  [DRIVER, { type: "blur" }],
  [PRESENTER, { type: "clock", time: 2 }],
  [PRESENTER, { type: "point", pointer: [1, 0, 0, 0] }],
  [PRESENTER, { type: "select", node: "moon" }],
  [PRESENTER, { type: "show", view: "blank" }],
  [PRESENTER, { type: "show", view: "matrices" }],
  [PRESENTER, { type: "freeze", node: "hub" }],
  [PRESENTER, { type: "build", steps: 0 }],
  [PRESENTER, { type: "parent", node: "moon", to: "hub" }],
  [PRESENTER, { type: "cue", to: 0 }],
  [PRESENTER, { type: "save" }],
  [PRESENTER, { type: "recall" }],
  [PRESENTER, { type: "lock", on: true }],
  [PRESENTER, { type: "grant", id: 1 }],
  [PRESENTER, { type: "revoke" }],
  [PRESENTER, { type: "restore" }],
  [PRESENTER, { type: "pair" }],
  [PRESENTER, { type: "lesson", name: "hat" }],
];
const SOCKET_ONLY = ["hand", "watch", "pair"];
const UPLOADS = ["companion", "model"];

test("the examples here cover the server's messages and routes", () => {
  const found = (file, pattern) =>
    [...readFileSync(`${ROOT}/server/${file}`, "utf8").matchAll(pattern)].map(([, name]) => name);
  assert.deepEqual(
    [...new Set(MESSAGES.map(([, { type }]) => type))].sort(),
    found("room/command.c", /\{\s*"(\w+)",\s*run_/g).sort(),
  );
  const dispatched = found("room/session.c", /if \(json_is_text\(type, "(\w+)"\)/g);
  assert.deepEqual(dispatched, ["hello", "ping"]);
  assert.deepEqual(
    found("net/routes.c", /"\/?api\/(\w+)"/g).sort(),
    ["command", "state", ...UPLOADS].sort(),
  );
});

// A role's `open` gives a function that sends a message, and returns why it was refused, or null.
const bySocket = (rank, enter) => ({
  rank,
  open: async (t, server) => (await enter(t, server)).refusal,
});

const byPost = (rank, keyOf) => ({
  rank,
  posts: true,
  open: (_t, server) => async (message) => {
    const response = await server.post(message, keyOf(server));
    const { error = null } = await response.json();
    assert.equal(response.status === 401, rank === NOBODY);
    return error;
  },
});

async function joinInVain(t, server, fields) {
  const client = await join(t, server, fields);
  await client.next("error");
  return client;
}

async function joinAndDrive(t, server, fields) {
  const client = await join(t, server, fields);
  await lend(server, client);
  return client;
}

const ROLES = {
  "a socket before hello": {
    rank: NOBODY,
    async open(t, server) {
      const { send, next } = await openSocket(t, server);
      return async (message) => (send(message), (await next("error")).message);
    },
  },
  "a viewer": bySocket(ANYONE, join),
  "a display": bySocket(ANYONE, (t, server) => join(t, server, { display: true })),
  "a reader of transforms": bySocket(ANYONE, (t, server) => join(t, server, { transforms: 1 })),
  "a wrong key": bySocket(ANYONE, (t, server) => joinInVain(t, server, { key: WRONG_KEY })),
  "a wrong pairing code": bySocket(ANYONE, (t, server) => joinInVain(t, server, { pair: "" })),
  "a driver": bySocket(DRIVER, joinAndDrive),
  "a former driver": bySocket(ANYONE, async (t, server) => {
    const client = await joinAndDrive(t, server);
    await server.command({ type: "revoke" });
    return client;
  }),
  "a presenter": bySocket(PRESENTER, present),
  "a paired phone": bySocket(PRESENTER, async (t, server) =>
    join(t, server, { pair: await offerPairing(await present(t, server)) }),
  ),
  "a POST with the key": byPost(PRESENTER, (server) => server.key),
  "a POST with a wrong key": byPost(NOBODY, () => WRONG_KEY),
  "a POST with no key": byPost(NOBODY, () => null),
};

for (const [name, role] of Object.entries(ROLES)) {
  test(`${name} may send what its rank allows, and the rest changes nothing`, async (t) => {
    const server = await startPaused(t);
    const witness = await join(t, server, { display: true });
    const refusal = await role.open(t, server);
    // Watching anew brings a whole state, which has what api/state leaves out.
    async function everything() {
      await witness.command({ type: "watch", on: false });
      const seen = witness.all("state").length;
      witness.send({ type: "watch", on: true });
      const state = await until("a state arrives", () => witness.all("state")[seen]);
      return [state, await server.state(), readdirSync(dirname(server.file))];
    }

    for (const [least, message] of MESSAGES) {
      if (role.rank < least) {
        const before = await everything();
        assert.match(await refusal(message), /presenter's key|first message must be/, message.type);
        assert.deepEqual(await everything(), before, message.type);
      } else if (role.posts && SOCKET_ONLY.includes(message.type)) {
        assert.match(await refusal(message), /for a WebSocket/);
      } else {
        assert.equal(await refusal(message), null);
      }
    }
  });
}

test("uploads need the key, and nothing that a viewer or driver holds will do", async (t) => {
  const server = await startPaused(t);
  const driver = await joinAndDrive(t, server);
  const pairing = await offerPairing(await present(t, server));
  const code = new URL(server.join).pathname.slice(1, -1);
  const upload = (route, bearer) => postFile(server, `${route}?name=${route}.glb`, flag(), bearer);
  for (const route of UPLOADS) {
    for (const bearer of [null, WRONG_KEY, code, pairing, String(driver.welcome.id)])
      assert.equal((await upload(route, bearer)).status, 401);
  }
  assert.equal((await server.state()).scene, "orbit");

  for (const route of UPLOADS) assert.equal((await upload(route, server.key)).status, 200);
  const { scene, driver: id } = await server.state();
  assert.deepEqual([scene, id], ["model", null]);
});

test("a driver's keys reach no presenter's shortcut", async (t) => {
  const server = await startPaused(t);
  const driver = await joinAndDrive(t, server);
  const before = await server.state();
  for (const code of ["PageDown", "KeyB", "Space", "Home", "Backspace"])
    await driver.command(key(code));
  assert.deepEqual(await server.state(), before);
});

// ---- What is private

test("notes and names reach no viewer, and an approved name only displays", async (t) => {
  const nodes = [...SCENE.nodes, { model: "planted-path.glb" }];
  const file = save("orbit.json", JSON.stringify({ ...SCENE, nodes }));
  save("planted-path.glb", flag(), dirname(file));
  const server = await startPaused(t, file);
  const presenter = await present(t, server);
  const viewers = [await join(t, server), await joinInVain(t, server, { key: WRONG_KEY })];
  const walls = [
    await join(t, server, { display: true }),
    await join(t, server, { display: true, key: server.key }),
  ];
  const stream = await join(t, server, { transforms: 60 });
  const waiting = await join(t, server, { name: "planted-name" });
  const chosen = await join(t, server);
  await waiting.command({ type: "hand", up: true });
  await chosen.command({ type: "hand", up: true, name: "approved-name" });
  await presenter.latestWhere("people", "both are listed", ({ people }) => people.length === 2);
  const pairing = await offerPairing(presenter);
  await presenter.command({ type: "cue", to: 0 });
  await presenter.command({ type: "show", view: "join" });
  for (const wall of walls) {
    await wall.latestWhere("state", "the join code shows", ({ qr }) => qr);
    assert.doesNotMatch(wall.texts.join(), /approved-name/);
  }

  await lend(server, chosen);
  viewers.push(waiting, await join(t, server));
  for (const client of [...viewers, ...walls, chosen])
    await client.latestWhere("state", "it knows the driver", ({ driver }) => driver);
  const frames = stream.all("transforms").length;
  await until("another frame comes", () => stream.all("transforms").length > frames);

  // fetch decompresses. The published scene names the other assets.
  async function download(path) {
    const response = await fetch(server.join + path);
    assert.equal(response.status, 200, path);
    return Buffer.from(await response.arrayBuffer()).toString("latin1");
  }
  const scene = await download(`assets/${viewers[0].state.scene}`);
  const assets = scene.match(/[0-9a-f]{32}\.\w+/g).map((asset) => `assets/${asset}`);
  const page = readdirSync(program("page")).flatMap((leaf) => leaf.match(/.*(?=\.gz$)/) ?? []);
  const fetched = await Promise.all(["", "api/state", ...assets, ...page].map(download));
  assert.match(scene, /moon/);

  const secret = new RegExp(`planted-|${server.key}|${pairing}`);
  const sent = (client) => client.texts.join();
  for (const text of [scene, ...fetched, ...[...viewers, stream].map(sent)]) {
    assert.doesNotMatch(text, secret);
    assert.doesNotMatch(text, /approved-name/);
  }
  for (const client of [...walls, chosen]) assert.doesNotMatch(sent(client), secret);
  for (const wall of walls) assert.equal(wall.all("state").at(-1).driverName, "approved-name");
  for (const planted of [/planted-note/, /planted-name/, /planted-caption/])
    assert.match(sent(presenter), planted);
});

test("a name cannot change once a presenter may have read it", async (t) => {
  const server = await startPaused(t);
  const [named, nameless] = [await join(t, server, { name: "Zoë" }), await join(t, server)];
  await named.command({ type: "hand", up: true, name: "Zoë" });
  await nameless.command({ type: "hand", up: true });
  for (const client of [named, nameless]) {
    await client.command({ type: "hand", up: false });
    assert.match(await client.refusal({ type: "hand", up: true, name: "x" }), /cannot be changed/);
  }
});

test("a refused hello does not make a display", async (t) => {
  const server = await startPaused(t);
  const client = await openSocket(t, server);
  client.send({ type: "hello", protocol: 1, display: true, name: 7 });
  client.send({ type: "hello", protocol: 1 });
  assert.equal((await client.next("state")).lead, (await join(t, server)).state.lead);
});

// ---- Arriving

test("the code may be typed in any case, with or without a dash", async (t) => {
  const server = await startServer(t);
  const { origin, pathname } = new URL(server.join);
  const code = pathname.slice(1, -1);
  const split = (dash) => code.slice(0, 4) + dash + code.slice(4);
  const submit = (typed) => fetch(`${origin}/?${new URLSearchParams({ code: typed })}`);
  assert.match(await (await fetch(origin)).text(), /role="alert" hidden[^]*<form/);

  const spellings = [code, code.toLowerCase(), split("-").toLowerCase(), split("–"), split(" ")];
  for (const typed of spellings) {
    const { status, url } = await submit(typed);
    assert.deepEqual([status, url], [200, server.join], typed);
  }
  for (const typed of [code.toLowerCase(), split("-")]) {
    assert.equal((await fetch(`${origin}/${typed}`)).url, server.join);
    assert.equal((await join(t, { join: `${origin}/${typed}/` })).welcome.role, "viewer");
  }
  for (const typed of ["", code.slice(1), `${code}2`, "2".repeat(500)]) {
    const response = await submit(typed);
    assert.equal(response.status, 404);
    assert.match(await response.text(), /role="alert">[^]*<form/);
  }
});

test("the wall counts the audience while the join code shows", async (t) => {
  const server = await startPaused(t);
  const wall = await join(t, server, { display: true });
  const presenter = await present(t, server);
  const counts = (count) => wall.latestWhere("state", `${count} heads`, (s) => s.heads === count);
  await presenter.command(key("KeyJ"));
  assert.equal((await counts(0)).link, server.join);

  const audience = [await join(t, server), await join(t, server), await join(t, server)];
  await counts(3);
  audience[0].ws.close();
  await counts(2);
  await presenter.latestWhere("people", "the console agrees", (people) => people.audience === 2);
  assert.equal(audience[1].state.qr, undefined);
  await presenter.command(key("PageDown"));
  await counts(undefined);
});

test("a pairing code works once, and gives the key for later", async (t) => {
  const server = await startPaused(t);
  const [asker, other] = [await present(t, server), await present(t, server)];
  const pair = await offerPairing(asker);
  const { welcome } = await join(t, server, { pair });
  assert.deepEqual([welcome.role, welcome.key], ["presenter", server.key]);
  await asker.latestWhere("pairing", "the offer ends", ({ used }) => used);
  assert.deepEqual(await other.next("pairing"), { type: "pairing", used: true });

  const [error, second] = (await join(t, server, { pair })).messages;
  assert.match(error.message, /used or out of date/);
  assert.deepEqual([second.role, second.key], ["viewer", undefined]);
});

test("a pairing code ends when it is replaced or withdrawn, not at a wrong guess", async (t) => {
  const server = await startPaused(t);
  const presenter = await present(t, server);
  const roleWith = async (pair) => (await join(t, server, { pair })).welcome.role;
  const other = await present(t, server);
  const [replaced, latest] = [await offerPairing(other), await offerPairing(presenter)];
  await other.latestWhere("pairing", "the old code is taken down", ({ used }) => used === false);
  assert.deepEqual([await roleWith(replaced), await roleWith(latest)], ["viewer", "presenter"]);

  const withdrawn = await offerPairing(presenter);
  await presenter.command({ type: "pair", on: false });
  assert.equal(await roleWith(withdrawn), "viewer");
});

test("a hidden page is sent nothing, and catches up with one state", async (t) => {
  const server = await startPaused(t);
  const hidden = [await join(t, server), await join(t, server, { transforms: 60 })];
  const watching = await join(t, server);
  for (const client of hidden) await client.command({ type: "watch", on: false });
  for (const client of hidden) await client.now();
  const seen = hidden.map(({ messages }) => messages.length);
  const news = (i) => hidden[i].messages.slice(seen[i]).filter(({ type }) => type !== "pong");

  for (const radius of [5, 6, 7]) {
    await server.command(set("radius", radius));
    await watching.courseWhere(CHANNEL.firstParam, "it arrives", ({ value }) => value === radius);
  }
  for (const client of hidden) await client.now();
  assert.deepEqual([news(0), news(1)], [[], []]);

  for (const client of hidden) client.send({ type: "watch", on: true });
  assert.equal((await until("the page catches up", () => news(0)[0])).type, "state");
  assert.equal(hidden[0].courses[CHANNEL.firstParam].value, 7);
  assert.equal((await until("the stream resumes", () => news(1)[0])).type, "transforms");
});

// ---- Handing over

test("hands are listed oldest first, until lowered, granted or gone", async (t) => {
  const server = await startPaused(t);
  const presenter = await present(t, server);
  const hands = (names) =>
    presenter.latestWhere("people", `the hands are ${names}`, ({ people }) => {
      const up = people.filter(({ hand }) => hand);
      return up.map(({ name }) => name).join("") === names;
    });
  const students = {};
  for (const name of "甲乙丙") students[name] = await join(t, server, { name });
  for (const name of "乙丙甲") await students[name].command({ type: "hand", up: true });
  await hands("乙丙甲");
  await students.丙.command({ type: "hand", up: false });
  await hands("乙甲");
  await lend(server, students.乙);
  await hands("甲");
  students.甲.ws.close();
  await hands("");
});

test("any input from a presenter takes control back, and frees the driver's keys", async (t) => {
  const server = await startPaused(t);
  const [presenter, student] = [await present(t, server), await join(t, server)];
  const inputs = ["key", "button", "drag", "wheel", "set", "clock", "point", "select", "show"]
    .concat("parent", "cue", "revoke", "restore")
    .map((type) => MESSAGES.find(([, message]) => message.type === type)[1]);
  inputs.push({ type: "drag", dx: 0.1, held: false }, { type: "lesson", name: "orbit" });
  const holds = (count) =>
    presenter.courseWhere(CHANNEL.firstParam, `${count} holds`, (course) => course.holds === count);

  for (const sender of [presenter, server]) {
    for (const input of inputs) {
      await lend(server, student);
      await student.command(key("ArrowUp"));
      await holds(1);
      await sender.command(input);
      assert.equal((await server.state()).driver, null, input.type);
      assert.equal((await holds(0)).rate, 0);
      assert.match(await student.refusal(key("ArrowUp")), /only the presenter/);
    }
  }
});

test("letting go, housekeeping and refused input leave the driver driving", async (t) => {
  const server = await startPaused(t);
  const [presenter, driver] = [await present(t, server), await joinAndDrive(t, server)];
  for (const message of [key("ArrowUp", false), { type: "drag", held: false }, { type: "blur" }])
    await presenter.command(message);
  await presenter.command({ type: "lock", on: true });
  assert.match(await presenter.refusal(set("nothing", 1)), /unknown parameter/);
  assert.match(await presenter.refusal({ type: "grant", id: 999 }), /nobody here/);
  assert.match(await presenter.refusal({ type: "grant", id: presenter.welcome.id }), /a presenter/);
  assert.equal((await server.state()).driver, driver.welcome.id);
});

test("a cue that takes control back arrives, whatever the driver held", async (t) => {
  const server = await startPaused(t);
  const driver = await joinAndDrive(t, server);
  await driver.command(key("ArrowUp"));
  await server.command({ type: "cue", to: 0 });
  await server.stateWhere("the cue is in", ({ params }) => params.radius === 2);
});

test("once a cue has taken control back, restore returns to that cue", async (t) => {
  const server = await startPaused(t);
  await server.command(set("radius", 9));
  await joinAndDrive(t, server);
  await server.command({ type: "cue", to: 0 });
  await server.command(set("radius", 5));
  await server.command({ type: "restore" });
  await server.stateWhere("the cue is back", ({ params }) => params.radius === 2);
});

test("restore brings back the view from before a run of drivers, across a reload", async (t) => {
  const server = await startPaused(t);
  await server.command(set("radius", 9));
  const before = await server.state();
  const first = await joinAndDrive(t, server);
  await first.command({ type: "drag", dx: 0.25, dy: 0.1 });
  const second = await joinAndDrive(t, server);
  assert.match(await first.refusal(set("radius", 1)), /only the presenter/);
  await second.command(set("radius", 1));
  await server.command({ type: "save" });
  await until("the saved view is reloaded", () => server.output.stderr.includes("Reloaded"));

  await server.command({ type: "clock", time: 5 });
  await server.command({ type: "restore" });
  const after = await server.stateWhere("it is back", ({ params }) => params.radius === 9);
  assertNear(after.camera.eye, before.camera.eye);
  assert.equal(after.time, 5);

  await server.command(set("radius", 3));
  await server.command({ type: "restore" });
  assert.equal((await join(t, server)).courses[CHANNEL.firstParam].value, 3);
});

test("a driver who leaves gives control back, and holds nothing", async (t) => {
  const server = await startPaused(t);
  const [presenter, driver] = [await present(t, server), await joinAndDrive(t, server)];
  await driver.command(key("ArrowUp"));
  driver.ws.terminate();
  const state = await presenter.latestWhere("state", "it has ended", (s) => s.restorable);
  assert.equal(state.driver, undefined);
  assert.equal(presenter.courses[CHANNEL.firstParam].rate, 0);
});
