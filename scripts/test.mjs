// `npm test`: installs what it can, runs the linter, the type checker and every test that can run on this machine,
// and says what it left out. With `--all`, a missing program is a failure.
import { install } from "./install.mjs";
import { planTests } from "./plan.mjs";
import { npm } from "./run.mjs";

install();
const { steps, leftOut } = await planTests();
if (leftOut.length && process.argv.includes("--all")) {
  console.error(leftOut.join("\n"));
  process.exit(1);
}
const env = { ...process.env, SKIP_MISSING_PROGRAMS: leftOut.length ? "1" : "" };
const failed = steps.filter((step) => {
  try {
    npm(["run", ...step], { env, stdio: ["ignore", "inherit", "inherit"] });
    return false;
  } catch {
    return true;
  }
});
if (leftOut.length) console.error(`\nLeft out on this machine:\n${leftOut.map((line) => `- ${line}`).join("\n")}`);
if (failed.length) {
  console.error(`\nFailed: ${failed.map(([script]) => `npm run ${script}`).join(", ")}`);
  process.exitCode = 1;
}
