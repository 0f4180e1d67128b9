// What `#platform`, `#encodings` and `#host` mean to tsconfig.core.json, which leaves out Node's types.
import type { Host } from "./host";
import type { Encodings, Platform } from "./platform";

export declare const platform: Platform;
export declare const encodings: Encodings;
export declare const host: Host;

// @ts-expect-error The error goes away, and the check fails, if a library's types bring in Node's.
export type NodeProcess = typeof process;
