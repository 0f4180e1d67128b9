import { posix, win32 } from "node:path";
import { expect, test } from "vitest";
import {
  addressForBrowser,
  addressKey,
  afterMove,
  placesAfterMoves,
  recordedPath,
  resolveRecordedPath,
  shortestNames,
} from "../../../src/editor/files/paths";

test("letter case tells files apart only on Linux, and composed letters not on macOS", () => {
  const isSame = (a, b) =>
    ["win32", "darwin", "linux"].map((system) => addressKey(a, system) === addressKey(b, system));
  expect(isSame("file:///c%3A/Data/%C3%84.csv", "file:///c%3A/data/%C3%A4.CSV")).toEqual([true, true, false]);
  expect(isSame("file:///%C3%A4.csv", "file:///a%CC%88.csv")).toEqual([false, true, false]);
  expect(isSame("vscode-vfs://github/A.csv", "vscode-vfs://github/a.csv")).toEqual([false, false, false]);
});

test.each([
  ["C:\\work\\models\\a.tree.json", "c:\\Work\\a.csv", "../a.csv"],
  ["C:\\work\\a.tree.json", "D:\\data\\a.csv", "D:/data/a.csv"],
  ["C:\\work\\a.tree.json", "\\\\server\\share\\a.csv", "//server/share/a.csv"],
  ["\\\\server\\one\\a.tree.json", "\\\\server\\two\\a.csv", "//server/two/a.csv"],
  ["\\\\server\\one\\m\\a.tree.json", "\\\\server\\one\\a.csv", "../a.csv"],
])("on Windows, %s finds %s again", (tree, table, recorded) => {
  expect(recordedPath(tree, table, win32)).toBe(recorded);
  expect(resolveRecordedPath(tree, recorded, win32).toLowerCase()).toBe(table.toLowerCase());
});

test("a folder's move takes what is in it, and not what only starts with its name", () => {
  const moved = (address, system) => afterMove(address, { from: "file:///w/data", to: "file:///w/old/in" }, system);
  expect(moved("file:///w/data/a.csv", "linux")).toBe("file:///w/old/in/a.csv");
  expect(moved("file:///w/data2/a.csv", "linux")).toBe("file:///w/data2/a.csv");
  expect(moved("file:///w/DATA/A.csv", "win32")).toBe("file:///w/old/in/A.csv");
});

test("a saved tree's table is found after both have moved", () => {
  const moves = [
    { from: "/w/a.csv", to: "/w/data/b.csv" },
    { from: "/w/a.tree.json", to: "/w/models/a.tree.json" },
    { from: "/w/data", to: "/w/raw" },
  ];
  const tableOf = (tree) => resolveRecordedPath(tree, "a.csv", posix);
  expect(placesAfterMoves("/w/models/a.tree.json", tableOf, moves, "linux")).toContain("/w/raw/b.csv");
});

test("a browser's address keeps its letters and escapes only the marks of a URL", () => {
  expect(addressForBrowser("", "/c:/Übung #1/100%.html")).toBe("file:///c:/Übung%20%231/100%25.html");
});

test("tables of one name are told apart by as few folders as needed", () => {
  expect(shortestNames(["/w/a/x/data.csv", "/w/b/x/data.csv", "/w/y/data.csv", "/w/iris.csv"])).toEqual([
    "a/x/data.csv",
    "b/x/data.csv",
    "y/data.csv",
    "iris.csv",
  ]);
});
