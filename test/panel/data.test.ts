// The Data view: what was assumed, the overrides, and the ranking.
import { expect, test } from "vitest";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at));
/** Only `amount` tells the outcome, and every eighth `age` is -999. */
const orders = [
  "Orders, exported for review",
  "order_id;amount;day;age;shop;outcome",
  ...lines(
    40,
    (at) =>
      `A${100 + at};${at < 20 ? 1 : 2},${100 + at};0${1 + (at % 2)}/03/2024;${at % 8 ? 30 + (at % 5) : -999};${1 + (at % 2)};${at < 20 ? "kept" : "returned"}`,
  ),
].join("\n");
const wide = [
  [...lines(3000, (at) => `gene${at}`), "label"].join(),
  ...lines(20, (row) =>
    [...lines(3000, (at) => (at === 2718 ? row >> 1 : (row * (at + 1)) % 2) + 0.5), row < 10 ? "a" : "b"].join(),
  ),
].join("\n");

const grades = ["hours,grade", "(h),", ...lines(12, (at) => `${at}.5,${1 + (at >> 3)}`), "20,absent", "Total,1"].join(
  "\n",
);

const host = usePanelPage({ "orders.csv": orders, "grades.csv": grades, "wide.csv": wide });
const panel = drive(host);
const column = (name) => async () => (await panel.cells("Columns")()).find((row) => row[1].startsWith(name))?.slice(1);
const opener = (table, name) => panel.table(table).getByRole("button", { name: new RegExp(`^${name}`) });
const best = async () => (await panel.cells("Best splits")())[0];
const size = () => panel.text(panel.part(".section h3 .muted"))();

/** An export with a title, semicolons and doubtful cells. */
async function openData() {
  await host.train("orders.csv", "outcome");
  await panel.open("Data");
}

test("shows what was assumed, and each column", async () => {
  await openData();
  await expect.poll(size).toBe("40 rows, 6 columns");
  const separator = host.panel.getByRole("combobox", { name: "Separator" });
  await expect.poll(() => separator.locator(".selected-value").textContent()).toContain("Auto: Semicolon");
  expect(await host.panel.getByRole("textbox", { name: "Header line" }).getAttribute("placeholder")).toBe("Auto: 2");
  expect(await panel.text(host.panel.getByRole("list", { name: "What was assumed" }))()).toContain(
    '"01/03/2024" on line 3 is read day first',
  );
  await expect.poll(column("amount")).toEqual(["amount", "number", "0%", "40", "Peak of 20 rows between 1.1 and 1.15"]);
  expect(await column("order_id")()).toEqual(["order_id identifier", "category", "0%", "40", expect.any(String)]);
  expect(await column("outcome")()).toEqual(["outcome target", "category", "0%", "2", "kept (20), returned (20)"]);
  await panel.expectSound();
});

test("ranks the columns, and opens one to what its hover shows", async () => {
  await openData();
  await expect.poll(best).toEqual(["1", "amount ≤ 1.6195", "0.500"]);
  await opener("Best splits", "amount").press("Enter");
  await expect.poll(panel.cells("Branches of amount")).toEqual([
    ["≤ 1.6195", "20", "0", "[20, 0]"],
    ["> 1.6195", "20", "0", "[0, 20]"],
  ]);
  expect(await panel.text(panel.part(".opened p"))()).toBe("gini 0.500 before, 0 after: gain 0.500.");
  await host.panel.getByRole("img", { name: "Gain against threshold" }).waitFor();
  await panel.expectSound();
});

test("takes a decimal mark, a date order and missing markers", async () => {
  await openData();
  const decimalMark = host.panel.getByRole("combobox", { name: "Decimal mark" });
  await decimalMark.press("ArrowDown");
  await expect.poll(best).toEqual(["1", "amount ≤ 1619.5", "0.500"]);
  expect(await decimalMark.evaluate((field) => field === document.activeElement)).toBe(true);
  await panel.choose("Date order", "M/D/Y");
  await expect
    .poll(column("day"))
    .toEqual(["day", "date", "0%", "2", expect.stringMatching(/^Peak of 20 rows between 2024-01-0/)]);
  await panel.type("Missing markers", "-999");
  await expect.poll(column("age")).toEqual(["age", "number", "12.5%", "5", "Peak of 7 rows between 29.5 and 30.5"]);
});

test("takes the quote, the header's rows and the last line, and shows a word among the target's numbers as a class", async () => {
  await host.train("grades.csv", "grade");
  await panel.open("Data");
  await expect.poll(size).toBe("13 rows, 2 columns");
  await expect.poll(column("grade")).toEqual(["grade target", "category", "0%", "3", "1 (8), 2 (4), absent (1)"]);
  expect(await host.panel.getByRole("textbox", { name: "Header rows" }).getAttribute("placeholder")).toBe("Auto: 2");
  await panel.type("Last line", "16");
  await expect.poll(size).toBe("14 rows, 2 columns");
  await panel.type("Header rows", "3");
  await expect.poll(size).toBe("13 rows, 2 columns");
  await panel.choose("Quote", "None");
  await expect.poll(() => host.showing.recipe.reading).toEqual({ lastLine: 16, headerRows: 3, quote: "none" });
  await panel.expectSound();
});

test("takes a column's type, its own markers and its use", async () => {
  await openData();
  await opener("Columns", "shop").click();
  await panel.choose("Type of shop", "Category");
  await panel.type("Missing markers of shop", "2");
  await expect.poll(column("shop")).toEqual(["shop", "category", "50%", "1", "1 (20)"]);
  await panel.expectSound();
  await host.panel.getByRole("checkbox", { name: "Use amount" }).press("Space");
  await expect.poll(panel.text(panel.table("Best splits"))).not.toContain("amount");
  await host.panel.getByRole("checkbox", { name: "Use order_id" }).click();
  await expect.poll(best).toEqual(["1", expect.stringMatching(/^order_id in/), "0.500"]);
});

test("draws a seeded sample", async () => {
  await openData();
  await panel.type("Sample rows", "6");
  await expect.poll(size).toBe("6 rows, 6 columns");
  const drawn = async (seed) => {
    await panel.type("Sample seed", seed);
    await panel.settled();
    return (await column("order_id")()).at(-1);
  };
  const first = await drawn("1");
  expect(first).toMatch(/^A1\d\d \(1\)/);
  expect(await drawn("2")).not.toBe(first);
  expect(await drawn("1")).toBe(first);
  await panel.button("Reset all to Auto").click();
  await expect.poll(size).toBe("40 rows, 6 columns");
});

test("stays in reach while the file cannot be read, also after a reload", async () => {
  await openData();
  await panel.type("Header line", "99");
  await expect.poll(() => host.panel.getByRole("alert").count()).toBe(1);
  await host.reload();
  await expect.poll(() => host.panel.getByRole("alert").count()).toBe(1);
  await panel.type("Header line", "2");
  await expect.poll(size).toBe("40 rows, 6 columns");
  await panel.choose("Separator", "Pipe");
  await expect.poll(size).toBe("40 rows, 1 column");
  await panel.choose("Separator", "Semicolon");
  await expect.poll(panel.text(panel.part(".summary"))).toContain("training accuracy 100%");
  expect(await host.panel.getByRole("alert").count()).toBe(0);
});

test("3,001 columns come a page at a time, and can be searched", async () => {
  await host.train("wide.csv", "label");
  await panel.open("Data");
  await expect.poll(panel.text(panel.region("Columns").locator(".pager"))).toBe("1–20 of 3,001 columns");
  await expect.poll(best).toEqual(["1", "gene2718 ≤ 5", "0.500"]);
  await host.panel.getByRole("textbox", { name: "Find a column" }).pressSequentially("E2718");
  await expect
    .poll(panel.cells("Columns"))
    .toEqual([["Use gene2718", "gene2718", "number", "0%", "10", expect.stringMatching(/^Peak of 2 rows/)]]);
  expect(host.consoleErrors).toEqual([]);
});
