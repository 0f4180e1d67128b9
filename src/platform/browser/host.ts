// The extension host in a browser's worker, where every file is reached through `workspace.fs`.
import { basename, dirname, extname, isAbsolute, parse, relative, resolve } from "pathe";
import type { Host, PathRules } from "../host";

const posix: PathRules = { sep: "/", basename, dirname, extname, isAbsolute, parse, relative, resolve };

export const host: Host = {
  system: "browser",
  paths: posix,
  posix,
  nextTurn: () => new Promise((resolve) => setTimeout(resolve)),
};
