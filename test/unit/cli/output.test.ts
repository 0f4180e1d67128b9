import { posix, win32 } from "node:path";
import { expect, test } from "vitest";
import { recordedPath } from "../../../src/cli/output";

test.each([
  [win32, "C:\\work\\models\\m.tree.json", "c:\\Work\\data\\t.csv", "../data/t.csv"],
  [win32, "C:\\work\\m.tree.json", "D:\\données\\t.csv", "D:/données/t.csv"],
  [win32, "C:\\work\\m.tree.json", "\\\\server\\share\\t.csv", "//server/share/t.csv"],
  [win32, "\\\\server\\share\\a\\m.tree.json", "\\\\server\\share\\t.csv", "../t.csv"],
  [win32, "\\\\server\\models\\m.tree.json", "\\\\server\\tables\\t.csv", "//server/tables/t.csv"],
  [posix, "/work/m.tree.json", "/work/a\\b.csv", "a\\b.csv"],
])("a model finds its table again (%#)", (paths, model, table, recorded) => {
  expect(recordedPath(model, table, paths)).toBe(recorded);
  expect(paths.relative(paths.resolve(paths.dirname(model), recorded), table)).toBe("");
});
