// Paths and addresses as text, by the rules of a given system, so that any system's can be tested on any other.
import type { PathRules } from "../../platform/host";

/** Equal for two URIs of one file. Like VS Code, this takes the disks of Windows and macOS to ignore letter case. */
export function addressKey(address: string, system: string): string {
  if (!address.startsWith("file:") || (system !== "win32" && system !== "darwin")) return address;
  const text = decodeURIComponent(address).toLowerCase();
  return system === "darwin" ? text.normalize() : text;
}

/** A file or a folder that was renamed, as the text of two URIs. */
export interface Move {
  from: string;
  to: string;
}

/** Where an address is after a move of the file itself or of a folder above it. */
export function afterMove(address: string, { from, to }: Move, system: string): string {
  const parts = address.split("/");
  const depth = from.split("/").length;
  const isMoved = addressKey(parts.slice(0, depth).join("/"), system) === addressKey(from, system);
  return isMoved ? [to, ...parts.slice(depth)].join("/") : address;
}

/**
 * Where the table that a saved tree names may be now. `tableOf` resolves the recorded path from a place of the tree.
 * The tree is taken back through the moves, the latest first, and from each of its places the table is taken forward.
 */
export function placesAfterMoves(
  tree: string,
  tableOf: (tree: string) => string,
  moves: readonly Move[],
  system: string,
): string[] {
  const places = new Set<string>();
  let earlier = tree;
  for (let at = moves.length - 1; at >= 0; at--) {
    earlier = afterMove(earlier, { from: moves[at].to, to: moves[at].from }, system);
    places.add(moves.slice(at).reduce((table, move) => afterMove(table, move, system), tableOf(earlier)));
  }
  return [...places];
}

/** A table's path as a saved tree records it: relative, or in full where it is on another drive or share. */
export function recordedPath(tree: string, table: string, paths: PathRules): string {
  const isNear = paths.parse(tree).root.toLowerCase() === paths.parse(table).root.toLowerCase();
  return (isNear ? paths.relative(paths.dirname(tree), table) : table).replaceAll(paths.sep, "/");
}

export function resolveRecordedPath(tree: string, recorded: string, paths: PathRules): string {
  return paths.resolve(paths.dirname(tree), recorded);
}

/**
 * A file's URL with only the marks of a URL escaped. Windows does not decode escaped letters when it is asked to open
 * one (VS Code's issue 88273).
 */
export function addressForBrowser(authority: string, path: string): string {
  return `file://${authority}${path.replace(/[%#? ]/g, encodeURIComponent)}`;
}

/** The last parts of each path: as few as tell it from the others. */
export function shortestNames(paths: readonly string[]): string[] {
  const tail = (path: string, length: number): string => path.split("/").slice(-length).join("/");
  return paths.map((path) => {
    let length = 1;
    while (paths.some((other) => other !== path && tail(other, length) === tail(path, length))) length++;
    return tail(path, length);
  });
}
