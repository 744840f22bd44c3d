// The socket and the downloads, as the core asks for them.

const MAX_PICTURE_SIDE = 4096;
const KNOCK_MS = 2000;
/** When no download has moved for this long, they have all failed, and the core asks again. */
const STALL_MS = 15000;
/** A browser keeps this many connections to a server. What silenced the socket may have killed them
 * too, so that many requests then get only `KNOCK_MS` to be answered. */
const POOLED = 6;

/** Null if it is damaged. @param {Blob} file */
async function decodePicture(file) {
  /** @type {ImageBitmapOptions} */
  const untouched = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const picture = await createImageBitmap(file, untouched).catch(() => null);
  return picture && Math.max(picture.width, picture.height) <= MAX_PICTURE_SIDE ? picture : null;
}

/**
 * Where a page gets its scene: a server, or the files of an export.
 * @typedef {object} Source
 * @property {() => Socket} open
 * @property {(asset: string, signal: AbortSignal, cache?: RequestCache) => Promise<ReadableStream<Uint8Array<ArrayBuffer>> | null>} read
 * @property {(index: number) => number} [block]
 */

/** @typedef {Pick<WebSocket, "readyState" | "close" | "onopen" | "onmessage" | "onerror" | "onclose">
 *   & {send: (text: string) => void}} Socket */

/** @type {Source} */
export const server = {
  open: () => new WebSocket(new URL("ws", location.href).href.replace("http", "ws")),
  async read(asset, signal, cache) {
    const response = await fetch(`assets/${asset}`, { signal, cache });
    return response.ok ? response.body : null;
  },
};

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Source} source
 * @param {Socket | null} early Opened while the core loaded, for its first connection.
 * @param {() => import("./core.js").Core} core
 * @param {(status: number) => void} tellRefusal Told why there is no socket: an HTTP status, or 0.
 * @returns {import("./core.js").Host}
 */
export function createHost(gl, source, early, core, tellRefusal) {
  /** @type {Socket | undefined} */
  let socket;
  /** Kept so that textures can be made again after the context is lost.
   * @type {Map<string, ImageBitmap>} */
  const pictures = new Map();
  /** @type {Map<string, AbortController>} */
  const downloads = new Map();
  let stall = 0;
  let suspects = 0;
  /** @type {RequestCache} */
  let cache = "default";
  let refused = false;
  let attempt = 0;

  // A dead socket may never finish closing, so it is not waited for.
  function disconnect() {
    attempt++;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
    socket = undefined;
  }

  function open() {
    socket = early && early.readyState <= WebSocket.OPEN ? early : source.open();
    early = null;
    const opened = () => {
      refused = false;
      tellRefusal(0);
      core().opened();
    };
    if (socket.readyState === WebSocket.OPEN) queueMicrotask(opened);
    socket.onopen = opened;
    socket.onerror = () => (refused = true);
    socket.onmessage = (event) => core().receive(event.data);
    socket.onclose = () => core().closed();
  }

  // A browser does not say why a socket was refused, and after each refusal it holds the next one
  // back for longer, up to a minute. So the link is asked for plainly, until the server is there.
  async function knock() {
    const own = attempt;
    const control = new AbortController();
    setTimeout(() => control.abort(), KNOCK_MS);
    const { signal } = control;
    const answer = await fetch(".", { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (own !== attempt) return;
    if (answer) tellRefusal(answer.status);
    if (answer?.ok || signal.aborted) open();
    else core().closed();
  }

  function noteProgress(patienceMs = STALL_MS) {
    clearTimeout(stall);
    stall = setTimeout(() => {
      for (const control of downloads.values()) {
        control.abort();
        cache = "no-store"; // or the next would queue behind a preload that hangs
      }
    }, patienceMs);
  }

  /** @param {string} asset @param {AbortSignal} signal */
  async function download(asset, signal) {
    noteProgress(suspects-- > 0 ? KNOCK_MS : STALL_MS);
    const reader = (await source.read(asset, signal, cache))?.getReader();
    suspects = 0;
    noteProgress();
    if (!reader) return null;
    const pieces = [];
    for (let received = 0, piece; (piece = (await reader.read()).value); ) {
      pieces.push(piece);
      noteProgress();
      core().fetching(asset, (received += piece.length));
    }
    const file = new Blob(pieces);
    if (!asset.endsWith(".webp")) return new Uint8Array(await file.arrayBuffer());
    const picture = await decodePicture(file);
    if (signal.aborted) return null;
    if (picture) pictures.set(asset, picture);
    // Any byte of a picture tells the core that it is damaged.
    return new Uint8Array(picture ? 0 : 1);
  }

  return {
    connect() {
      disconnect();
      if (refused) knock();
      else open();
    },
    disconnect() {
      disconnect();
      suspects = POOLED;
    },
    send(text) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(text);
    },
    async fetch(asset) {
      const control = new AbortController();
      downloads.set(asset, control);
      const bytes = await download(asset, control.signal).catch(() => null);
      if (downloads.get(asset) !== control) return; // it was forgotten
      downloads.delete(asset);
      core().fetched(asset, bytes);
    },
    forget(asset) {
      downloads.get(asset)?.abort();
      downloads.delete(asset);
      pictures.get(asset)?.close();
      pictures.delete(asset);
    },
    block: (index) => source.block?.(index) ?? 0,
    upload(asset, format) {
      const picture = pictures.get(asset);
      if (picture) gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    },
  };
}
