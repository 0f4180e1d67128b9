// What `#platform` and `#encodings` mean to tsconfig.core.json, which checks the core with no runtime's own types.
import type { Encodings, Platform } from "./platform";

export declare const platform: Platform;
export declare const encodings: Encodings;

// @ts-expect-error The error goes away, and the check fails, if a library's types bring in Node's.
export type NodeProcess = typeof process;
