// Writes media/samples/subscribers.csv, the made-up table of docs/decisions.md. No row is a real person.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

const ROWS = 3000;

// Park and Miller's generator, so that every run writes the same file.
let state = 20_240_607;
function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

const oneOf = (...choices) => choices[Math.floor(random() * choices.length)];
const successes = (tries, chance) => Array.from({ length: tries }, random).filter((drawn) => drawn < chance).length;

function subscriber(number) {
  const contract = oneOf("monthly", "monthly", "monthly", "yearly", "two-year");
  const months = 1 + Math.floor(60 * random() ** (contract === "monthly" ? 1.5 : 0.8));
  const fee = oneOf(20, 35, 35, 50, 65) + 5 * successes(2, 0.3);
  const calls = successes(6, oneOf(0.05, 0.15, 0.4));
  const autopay = random() < 0.55;
  const logins = successes(30, 0.05 + 0.5 * random());
  const logOdds =
    { monthly: -2.1, yearly: -3.3, "two-year": -4.2 }[contract] +
    (months <= 6 ? 1.4 : 0) +
    (calls >= 3 ? 1.6 : 0) +
    (logins <= 4 ? 1.1 : 0) +
    (fee - 45) / 100 -
    (autopay ? 0.3 : 0);
  return {
    subscriber: `S${10_001 + number}`,
    region: oneOf("north", "south", "east", "west"),
    contract,
    months,
    fee,
    autopay: autopay ? "yes" : "no",
    support_calls: calls,
    logins: random() < 0.03 ? "" : logins,
    outcome: random() < 1 / (1 + Math.exp(-logOdds)) ? "churned" : "stayed",
  };
}

const rows = Array.from({ length: ROWS }, (_, number) => subscriber(number));
const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(",")}\n`);
writeFileSync(join(root, "media/samples/subscribers.csv"), lines.join(""));
