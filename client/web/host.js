// The socket and the downloads, as the core asks for them.

/**
 * @param {WebGL2RenderingContext} gl
 * @param {() => import("./core.js").Core} core
 * @returns {import("./core.js").Host}
 */
export function createHost(gl, core) {
  /** @type {WebSocket | undefined} */
  let socket;
  /** Kept so that textures can be made again after the context is lost.
   * @type {Map<string, ImageBitmap>} */
  const pictures = new Map();

  // A dead socket may never finish closing, so it is not waited for.
  function disconnect() {
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
  }

  /** @param {string} asset */
  async function download(asset) {
    const response = await fetch(`assets/${asset}`);
    const reader = response.ok && response.body?.getReader();
    if (!reader) return null;
    const pieces = [];
    for (let received = 0, piece; (piece = (await reader.read()).value); ) {
      pieces.push(piece);
      core().fetching(asset, (received += piece.length));
    }
    const file = new Blob(pieces);
    if (!asset.endsWith(".webp")) return new Uint8Array(await file.arrayBuffer());
    const picture = await createImageBitmap(file, {
      premultiplyAlpha: "none",
      colorSpaceConversion: "none",
    });
    pictures.set(asset, picture);
    return new Uint8Array();
  }

  return {
    connect() {
      disconnect();
      socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
      socket.onopen = () => core().opened();
      socket.onmessage = (event) => core().receive(event.data);
      socket.onclose = () => core().closed();
    },
    disconnect,
    send(text) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(text);
    },
    async fetch(asset) {
      const bytes = await download(asset).catch(() => null);
      core().fetched(asset, bytes);
    },
    forget(asset) {
      pictures.get(asset)?.close();
      pictures.delete(asset);
    },
    upload(asset, format) {
      const picture = pictures.get(asset);
      if (picture) gl.texImage2D(gl.TEXTURE_2D, 0, format, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    },
  };
}
