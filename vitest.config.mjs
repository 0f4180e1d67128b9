import { defineConfig } from "vitest/config";
import { loaders } from "./scripts/loaders.mjs";

const project = (name, settings) => ({
  plugins: [loaders.vitest],
  test: {
    name,
    include: [`test/${name}/**/*.test.{ts,tsx}`],
    setupFiles: ["test/support/setup.ts"],
    runner: process.env.SKIP_MISSING_PROGRAMS ? "test/support/skipping-runner.mjs" : undefined,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
    ...settings,
  },
});
const built = { globalSetup: ["test/support/build.mjs"] };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      project("unit", { isolate: false }),
      project("integration", built),
      project("panel", built),
      // One window at a time, and after the rest: a starved VS Code drops keys.
      project("vscode", { globalSetup: ["test/support/server.mjs"], maxWorkers: 1, sequence: { groupOrder: 1 } }),
      // Gigabytes to install, so it runs only when named.
      ...(process.argv.includes("heavy") ? [project("heavy", { testTimeout: 1_800_000, maxWorkers: 1 })] : []),
    ],
  },
});
