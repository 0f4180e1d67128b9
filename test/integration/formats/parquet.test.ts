// Parquet as its writers write it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/run.mjs";
import { Random } from "../../../src/base/random";
import { readRuns } from "../../../src/table/parquet/runs";
import { cellsOf, kindsOf, show, valuesOf } from "../../support/reading";
import { damageRun, readFile, useFiles } from "./support";

const { dtree, path, read } = useFiles("parquet.py");
const packed = ["none", "snappy", "gzip", "zstd", "brotli", "lz4"].flatMap((codec) => [`${codec}-1.0`, `${codec}-2.0`]);

test.each([...packed, "plain", "overflowing-dictionary", "delta", "required"])(
  "%s has its CSV's values",
  async (name) => {
    const expected = await read(name === "required" ? "required.csv" : "wide.csv");
    expect((await read(`${name}.parquet`)).columns.map(valuesOf)).toEqual(expected.columns.map(valuesOf));
  },
);

const stored = join(root, "test/fixtures/tables");

test.each(readdirSync(stored).filter((name) => /^orders-/.test(name)))(
  "%s is the table it was made from",
  async (name) => {
    expect(show(await readFile(join(stored, name)))).toBe(show(await readFile(join(stored, "orders.csv"))));
  },
);

test.each(["types.parquet", "legacy.parquet"])("each type of %s is believed", async (name) => {
  const table = await read(name);
  const moments = [new Date("2024-01-31T14:05:06.789Z"), new Date(-1), null];
  expect(Object.fromEntries(table.columns.map((column) => [column.name, valuesOf(column)]))).toEqual({
    code: ["007", "12", null],
    price: [19.9, -0.05, null],
    exact: [1.1, Number("-123456789012345678.5"), null],
    id: [2 ** 63, 3, null],
    count: [2 ** 32 - 1, 0, null],
    half: [1.5, 0, null],
    ratio: [null, null, 0.25],
    day: [new Date("2024-01-31"), new Date("1900-01-01"), null],
    us: moments,
    ns: moments,
    time: [new Date(9.5 * 3_600_000), new Date(0), null],
    key: ["00000000-0000-0000-0000-0000000000ff", null, null],
    nothing: [null, null, null],
  });
  expect(kindsOf(table)).toBe("nested-columns stored-as-text rounded-numbers rounded-numbers stray-text");
  expect(table.notices[0].message).toContain('"list", "record", "blob"');
  const [cells] = await cellsOf(table, [0]);
  expect([cells[1], cells[3], cells[6], cells[10]]).toEqual(["19.90", "9223372036854775809", "inf", "09:30"]);
});

test("pandas' index comes first, and is a feature only if it has a name", async () => {
  expect(show(await read("shuffled.parquet"))).toBe('(index),x,y | 0,1,"a" | 3,4,"b" | 1,2,"b"');
  expect(show(await read("named.parquet"))).toMatch(/^who,x,y \| "p",1,"a"/);
  expect(show(await read("range.parquet"))).toMatch(/^id,x,y \| 10,1,"a" \| 12,/);
  expect((await read("range.parquet")).columns[2].levels).toEqual(["a", "b"]);
});

test("numbers held as text are a category with a warning, and the user's choices overrule the file", async () => {
  expect((await read("text.parquet")).notices).toMatchObject([{ kind: "stored-as-text", level: "warning" }]);
  const chosen = await read("text.parquet", {
    columns: [{ name: "amount", type: "number" }],
    missingMarkers: ["-999"],
  });
  expect(show(chosen)).toMatch(/^amount,y \| 0.5, \| 1.5,1 /);
  expect(show(await read("text.parquet", chosen.reading))).toBe(show(chosen));
  const ids = await read("types.parquet", { columns: [{ name: "id", type: "category" }] });
  expect(ids.columns[3].levels).toEqual(["3", "9223372036854775809"]);
});

test("runs of every width are unpacked", () => {
  const random = new Random(1);
  for (let width = 1; width <= 32; width++) {
    const numbers = Array.from(
      { length: 16 },
      () => (random.below(2 ** 16) * 2 ** 16 + random.below(2 ** 16)) % 2 ** width,
    );
    const bits = numbers.reduceRight((all, number) => (all << BigInt(width)) | BigInt(number), 0n);
    const bytes = Array.from({ length: 2 * width }, (_, at) => Number((bits >> BigInt(8 * at)) & 255n));
    expect(Array.from(readRuns(Uint8Array.of(5, ...bytes), width, 16), (number) => number >>> 0)).toEqual(numbers);
  }
});

test("a file past the limits is refused by its footer, and can be sampled", async () => {
  await expect(read("many-rows.parquet")).rejects.toMatchObject({ details: { remedy: "sample" } });
  expect((await read("many-rows.parquet", { sample: { rows: 5, seed: 0 } })).rowCount).toBe(5);
});

test("a page that is larger than the footer declares is not unpacked", async () => {
  const bytes = readFileSync(path("long-text.parquet"));
  const footer = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
  // The highest digits of the sizes, which are a little over 2^23.
  const lowered = bytes.toString("latin1", footer).replaceAll("\x80\x80\x08", "\x80\x80\x00");
  writeFileSync(path("lying.parquet"), Buffer.concat([bytes.subarray(0, footer), Buffer.from(lowered, "latin1")]));
  await expect(read("lying.parquet")).rejects.toThrow("unpacks to more than it declares");
});

test("what cannot be read says why", async () => {
  const whole = readFileSync(path("plain.parquet"));
  const cases = [
    [whole.subarray(0, 5000), "is cut short"],
    [Buffer.concat([whole.subarray(0, 500), Buffer.from("oops"), whole.subarray(504)]), "fails its checksum"],
    ["PARE........PARE", "is encrypted"],
    ["x,y\n1,2\n", "is not a Parquet file"],
    ["", "is empty"],
    [readFileSync(path("no-rows.parquet")), "has no rows"],
  ];
  for (const [content, cause] of cases) {
    writeFileSync(path("bad.parquet"), content);
    await expect(read("bad.parquet")).rejects.toThrow(cause);
  }
  writeFileSync(path("misnamed.csv"), whole);
  expect(dtree("train misnamed.csv")).toMatchObject({ status: 1, stderr: expect.stringContaining("End its name in") });
});

test.each([...packed, "delta", "types"])("damage to %s gives a table or a clear message", async (name) => {
  expect(await damageRun(path(`${name}.parquet`), 40)).toBeGreaterThan(5);
});
