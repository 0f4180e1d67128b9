import fc from "fast-check";

// Seeded, so that a failure repeats. Set SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
