// Vitest's global set-up for the tests that run the bundles.
export { build as default } from "../../scripts/package.mjs";
