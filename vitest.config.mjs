import { defineConfig } from "vitest/config";
import { watPlugins } from "./scripts/wat.mjs";

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [watPlugins.vitest],
        test: {
          name: "unit",
          include: ["test/unit/**/*.test.{ts,tsx}"],
          setupFiles: ["test/unit/setup.ts"],
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: "ui",
          include: ["test/ui/**/*.test.ts"],
          globalSetup: ["test/support/server.mjs"],
          // One window at a time, and after the unit tests: a starved VS Code drops keys.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 20_000, interval: 100 } },
        },
      },
    ],
  },
});
