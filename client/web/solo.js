// An exported folder: its files, and a socket to the core's stand-in for a server.

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
const expand = (stream) => stream.pipeThrough(new DecompressionStream("gzip"));

/** @param {string} file @param {AbortSignal} [signal] */
async function read(file, signal) {
  const response = await fetch(file, {
    signal,
    cache: file === "show.bin" ? "no-cache" : "default",
  });
  if (!response.ok || !response.body) throw new Error(`${file} is missing from this folder.`);
  return file.endsWith(".webp") ? response.body : expand(response.body);
}

/** Call `begin` once the core has its extras.
 * @returns {import("./host.js").Source & {begin: (core: import("./core.js").Core) => Promise<void>}} */
export function openFolder() {
  /** @type {import("./core.js").Core["bare"]} */
  let core;
  /** @type {{scene?: string, duration: number, begins: number[], blocks: (string | null)[]}} */
  let script;
  let solo = 0;
  let timer = 0;
  /** @type {import("./host.js").Socket} */
  let socket;

  function deliver() {
    const { wasm, now } = core;
    for (let text; (text = wasm.UTF8ToString(wasm._web_solo_next(solo, now())));)
      socket.onmessage?.call(
        /** @type {WebSocket} */ (socket),
        new MessageEvent("message", { data: text }),
      );
    clearTimeout(timer);
    timer = setTimeout(deliver, 1000 * Math.min(wasm._web_solo_due(solo) - now(), 60));
  }

  /** @param {string} text */
  function take(text) {
    core.wasm._web_solo_receive(solo, core.passJson(JSON.parse(text), 0), core.now());
    deliver();
  }

  return {
    async begin({ bare }) {
      const { wasm, passBytes, passJson, now } = (core = bare);
      script = await new Response(await read("show.bin")).json();
      if (script.scene) {
        const bytes = await new Response(await read(`assets/${script.scene}`)).arrayBuffer();
        const scene = passBytes(new Uint8Array(bytes));
        solo = wasm._web_solo_for_scene(scene, bytes.byteLength, passJson(script, 0), now());
      } else {
        const begins = passBytes(new Uint8Array(new Float64Array(script.begins).buffer));
        solo = wasm._web_solo_for_reel(begins, script.begins.length, script.duration, now());
      }
      if (!solo) throw new Error("This folder's scene is damaged.");
    },
    // The core may not be called back while it is sending.
    open: () =>
      (socket = {
        readyState: WebSocket.OPEN,
        send: (text) => queueMicrotask(() => take(text)),
        close() {},
        onopen: null,
        onmessage: null,
        onerror: null,
        onclose: null,
      }),
    read: (asset, signal) => read(`assets/${asset}`, signal),
    block(index) {
      try {
        return core.passJson(JSON.parse(script.blocks[index] ?? ""), 0);
      } catch {
        return 0;
      }
    },
  };
}
