// What passes between the extension host and its worker. With no shared memory, a file's bytes would be copied with
// every call that names it, so they cross once, and messages refer to them by number.

/** Stands for bytes that the worker keeps. No call holds a bigint for any other reason. */
export type Reference = bigint;

export type ToWorker =
  | { type: "message"; message: unknown }
  | { type: "keep"; id: Reference; bytes: Uint8Array }
  | { type: "drop"; id: Reference }
  | { type: "bundle"; name: string; code: Uint8Array };

export type FromWorker = { type: "message"; message: unknown } | { type: "load"; name: string };

/** A copy of plain data, with `replace` applied to whatever is not an array or a plain object. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace));
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return replace(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, replace)]));
}
