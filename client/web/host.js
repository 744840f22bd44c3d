// The socket and the downloads, as the core asks for them.

const MAX_PICTURE_SIDE = 4096;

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
 * @property {(asset: string, signal: AbortSignal) => Promise<ReadableStream<Uint8Array<ArrayBuffer>> | null>} read
 * @property {(index: number) => number} [block]
 */

/** @typedef {Pick<WebSocket, "readyState" | "close" | "onopen" | "onmessage" | "onerror" | "onclose">
 *   & {send: (text: string) => void}} Socket */

/** @type {Source} */
export const server = {
  open: () => new WebSocket(new URL("ws", location.href).href.replace("http", "ws")),
  async read(asset, signal) {
    const response = await fetch(`assets/${asset}`, { signal });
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

  // A dead socket may never finish closing, so it is not waited for.
  function disconnect() {
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onerror = socket.onclose = null;
    socket.close();
    socket = undefined;
  }

  // A browser does not say why a socket was refused, so the link is asked for plainly.
  async function explainRefusal() {
    const response = await fetch(".", { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (response && socket?.readyState !== WebSocket.OPEN) tellRefusal(response.status);
  }

  /** @param {string} asset @param {AbortSignal} signal */
  async function download(asset, signal) {
    const reader = (await source.read(asset, signal))?.getReader();
    if (!reader) return null;
    const pieces = [];
    for (let received = 0, piece; (piece = (await reader.read()).value); ) {
      pieces.push(piece);
      core().fetching(asset, (received += piece.length));
    }
    const file = new Blob(pieces);
    if (!asset.endsWith(".webp")) return new Uint8Array(await file.arrayBuffer());
    const picture = await decodePicture(file);
    if (picture && !signal.aborted) pictures.set(asset, picture);
    // Any byte of a picture tells the core that it is damaged.
    return new Uint8Array(picture ? 0 : 1);
  }

  return {
    connect() {
      disconnect();
      socket = early && early.readyState <= WebSocket.OPEN ? early : source.open();
      early = null;
      const opened = () => {
        tellRefusal(0);
        core().opened();
      };
      if (socket.readyState === WebSocket.OPEN) queueMicrotask(opened);
      socket.onopen = opened;
      socket.onerror = explainRefusal;
      socket.onmessage = (event) => core().receive(event.data);
      socket.onclose = () => core().closed();
    },
    disconnect,
    send(text) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(text);
    },
    async fetch(asset) {
      const control = new AbortController();
      downloads.set(asset, control);
      const bytes = await download(asset, control.signal).catch(() => null);
      if (!control.signal.aborted) core().fetched(asset, bytes);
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
