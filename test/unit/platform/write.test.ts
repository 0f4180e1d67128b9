import files from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeAtomically } from "../../../src/platform/node/write";
import { temporaryFolder } from "../../support/folder";

function existingFile() {
  const folder = temporaryFolder();
  const path = join(folder, "out.txt");
  files.writeFileSync(path, "old");
  const state = () => [files.readFileSync(path, "utf8"), ...files.readdirSync(folder)];
  return { path, state, replace: () => writeAtomically(path, (write) => write("new")) };
}

/** Linux lets any open file be renamed, so Windows' refusals are played here. */
function failRenames(...codes) {
  const rename = vi.spyOn(files.promises, "rename");
  for (const code of codes) rename.mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  syncBuiltinESMExports();
  onTestFinished(() => {
    rename.mockRestore();
    syncBuiltinESMExports();
  });
  return rename;
}

test("a rename that Windows refuses for a moment is tried again", async () => {
  const { state, replace } = existingFile();
  const rename = failRenames("EPERM", "EBUSY", "EACCES");
  await replace();
  expect(rename).toHaveBeenCalledTimes(4);
  expect(state()).toEqual(["new", "out.txt"]);
});

test.each([
  [new Array(20).fill("EBUSY"), "another program has it open"],
  [["ENOSPC"], "the disk is full"],
])("a rename that cannot succeed keeps the old file, and leaves no other (%#)", async (codes, cause) => {
  const { state, replace } = existingFile();
  failRenames(...codes);
  await expect(replace()).rejects.toThrow(cause);
  expect(state()).toEqual(["old", "out.txt"]);
});

test("a read-only file is not replaced", async () => {
  const { path, state, replace } = existingFile();
  files.chmodSync(path, 0o444);
  await expect(replace()).rejects.toThrow("it is read-only");
  expect(state()).toEqual(["old", "out.txt"]);
});
