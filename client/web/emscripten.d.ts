// The types of what Emscripten generates, and of the names that it gives to imports.js.

declare module "scenecast-wasm" {
  type Exported = (...values: (number | boolean)[]) => number;

  export interface Wasm {
    HEAPU8: Uint8Array;
    UTF8ToString(pointer: number): string;
    [exported: `_${string}`]: Exported;
  }

  export default function instantiate(settings: object): Promise<Wasm>;
}

declare const Module: { host: import("./core.js").Host };
declare const LibraryManager: { library: object };
declare function mergeInto(library: object, functions: object): void;
declare function UTF8ToString(pointer: number): string;
