// What the editor needs of its extension host beyond VS Code's API. It is imported as `#host`.

/** The part of Node's `path` that is used. */
export interface PathRules {
  sep: string;
  basename(path: string): string;
  dirname(path: string): string;
  extname(path: string): string;
  isAbsolute(path: string): boolean;
  parse(path: string): { root: string; name: string };
  relative(from: string, to: string): string;
  resolve(...paths: string[]): string;
}

export interface FileStatus {
  mtime: number;
  size: number;
}

/** Files by their paths, without the trip to the window that `workspace.fs` makes. */
export interface Disk {
  /** The user's own folder. */
  home(): string;
  status(path: string): Promise<FileStatus | undefined>;
  read(path: string): Promise<Uint8Array>;
  /** Whole or not at all. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Outlasts edits in place and moves. Undefined if there is no such file. */
  fileId(path: string): Promise<string | undefined>;
  /** A hash of the first line, which a table keeps when a program writes it anew. */
  headerHash(path: string): Promise<string>;
}

export interface Host {
  /** As Node's `process.platform` names it, or `browser`. */
  system: string;
  /** For the system's own paths, and for those of URIs. */
  paths: PathRules;
  posix: PathRules;
  /** A browser has none. */
  disk?: Disk;
  /** Lets whatever else is waiting run first. */
  nextTurn(): Promise<void>;
}
