// The C enumerations that the page passes to the core.

export const INPUT = { key: 0, button: 1, wheel: 3, set: 4, blur: 5 };
export const POINTER = { down: 0, move: 1, up: 2 };
export const CHANNEL = { time: 0, speed: 1, paused: 2 };
export const CHORD = { shift: 4, alt: 8 };
