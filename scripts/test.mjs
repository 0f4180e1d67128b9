// `npm test`: installs what is needed, then runs the linter, the type checker and every test.
import { install } from "./install.mjs";
import { npm } from "./run.mjs";

install();
const failed = ["lint", "types", "test:editor", "test:vitest"].filter((script) => {
  try {
    npm(["run", script], { stdio: ["ignore", "inherit", "inherit"] });
    return false;
  } catch {
    return true;
  }
});
if (failed.length) {
  console.error(`\nFailed: ${failed.map((script) => `npm run ${script}`).join(", ")}`);
  process.exitCode = 1;
}
