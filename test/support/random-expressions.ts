// Random expressions over a small table with gaps, each spelled for us and for SQLite.

const TEXTS = ["a", "A", "ab", "Ab c", "b", "it's", "é", "É", "12 months", "5%", "x_y", "-2.5e1z"];
const DATES = ["2015-01-31", "2016-02-29", "1969-12-31", "2015-01-04", "2000-03-01", "1999-12-31"];
const NUMBERS = [0, 0, 1, -1, 2, 3, 7, -4, 0.5, -2.5, 0.25, 10, 100];

export const COLUMNS = {
  x: "REAL",
  y: "REAL",
  "net worth": "REAL",
  s: "TEXT",
  t: "TEXT",
  day: "TEXT",
  end: "TEXT",
  flag: "INTEGER",
};

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** Rows of cells in the order of `COLUMNS`, null for a gap. */
export function randomRows(random, count) {
  const cell = (list) => (random() < 0.15 ? null : list[Math.floor(random() * list.length)]);
  const kinds = [NUMBERS, NUMBERS, NUMBERS, TEXTS, TEXTS, DATES, DATES, [true, false]];
  return Array.from({ length: count }, () => kinds.map(cell));
}

export function csvOf(names, rows) {
  return [names, ...rows].map((row) => `${row.map((cell) => cell ?? "").join(",")}\n`).join("");
}

export function insertsOf(rows) {
  const columns = Object.entries(COLUMNS).map(([name, type]) => `"${name}" ${type}`);
  const values = rows.map((row) => `(${row.map((cell) => (typeof cell === "string" ? quoted(cell) : String(cell)))})`);
  return `CREATE TABLE data (${columns}); INSERT INTO data VALUES ${values};`;
}

/** How tightly each kind of operator binds. Brackets go only where the types need them, so precedence is tested. */
const [OR, AND, NOT, TEST, ORDER, SUM, PRODUCT, JOIN, SIGN, VALUE] = Array.from({ length: 10 }, (_, at) => at);

/**
 * A form is its level, our spelling, and SQLite's if that differs. `<n3>` is a number that binds at least as tightly as
 * level 3; `c`, `t` and `d` are a condition, a text and a date. Whole numbers are the one difference in meaning: SQLite
 * divides them as integers unless one is made real.
 */
const FORMS = {
  n: [
    [SUM, `<n${SUM}> + <n${PRODUCT}>`],
    [SUM, `<n${SUM}> - <n${PRODUCT}>`],
    [PRODUCT, `<n${PRODUCT}> * <n${JOIN}>`],
    [PRODUCT, `<n${PRODUCT}> / <n${JOIN}>`, "$1 * 1.0 / $2"],
    [PRODUCT, `<n${PRODUCT}> % <n${JOIN}>`],
    [SIGN, `- <n${SIGN}>`],
    [SUM, `<c${VALUE}> + <n${PRODUCT}>`],
    [SUM, `day - <d${VALUE}>`, "julianday(day) - julianday($1)"],
    ...["abs", "floor", "ceil", "trunc", "round", "sign", "sqrt"].map((name) => [VALUE, `${name}(<n0>)`]),
    ...["min", "max", "coalesce", "ifnull", "nullif"].map((name) => [VALUE, `${name}(<n0>, <n0>)`]),
    [VALUE, "MAX(<n0>, <n0>, <n0>)"],
    [VALUE, "iif(<c0>, <n0>, <n0>)"],
    [VALUE, "case when <c0> then <n0> when <c0> then <n0> end"],
    [VALUE, "CASE <t0> WHEN <t0> THEN <n0> ELSE <n0> END"],
    [VALUE, "cast(<n0> as integer)"],
    [VALUE, "cast(<t0> as real)"],
    [VALUE, "length(<t0>)"],
    [VALUE, "julianday(<d0>)"],
    [VALUE, "extract(year from <d0>)", "cast(strftime('%Y', $1) as integer)"],
    [VALUE, "quarter(<d0>)", "((strftime('%m', $1) + 2) / 3)"],
    ...Object.entries({ month: "m", day: "d", weekday: "w", hour: "H" }).map(([name, field]) => [
      VALUE,
      `${name}(<d0>)`,
      `cast(strftime('%${field}', $1) as integer)`,
    ]),
  ],
  c: [
    [OR, `<c${OR}> or <c${AND}>`],
    [OR, `<c${OR}> OR <n${AND}>`],
    [AND, `<c${AND}> and <c${NOT}>`],
    [AND, `<c${AND}> AND <c${NOT}>`],
    [NOT, `not <c${NOT}>`],
    ...["<", "<=", ">", ">="].flatMap((sign) => [..."ntd"].map((of) => [ORDER, `<${of}${SUM}> ${sign} <${of}${SUM}>`])),
    ...["=", "==", "<>", "!=", "is", "is not"].flatMap((sign) =>
      [..."nt"].map((of) => [TEST, `<${of}${ORDER}> ${sign} <${of}${ORDER}>`]),
    ),
    [TEST, `<c${TEST}> = <c${ORDER}>`],
    ...[..."nctd"].flatMap((of) => ["is null", "IS NOT NULL"].map((test) => [TEST, `<${of}${TEST}> ${test}`])),
    ...["is true", "is not true", "is false"].flatMap((test) =>
      [..."nc"].map((of) => [TEST, `<${of}${TEST}> ${test}`]),
    ),
    ...["", "not "].flatMap((not) => [
      [TEST, `<n${TEST}> ${not}between <n${ORDER}> and <n${ORDER}>`],
      [TEST, `<n${TEST}> ${not}in (0, 2, -1)`],
      [TEST, `<n${TEST}> ${not}in (<n0>, 1, null)`],
      [TEST, `<t${TEST}> ${not}in ('a', 'it''s', 'é')`],
      ...["a%", "%b%c", "_", "%_y", "%%", "é", "%.%", "_%s"].map((pattern) => [
        TEST,
        `<t${TEST}> ${not}like '${pattern}'`,
      ]),
    ]),
    [VALUE, "coalesce(<c0>, <c0>, false)"],
  ],
  t: [
    [JOIN, `<t${JOIN}> || <t${SIGN}>`],
    ...["lower", "upper", "trim"].map((name) => [VALUE, `${name}(<t0>)`]),
    [VALUE, "substr(<t0>, 2)"],
    [VALUE, "substr(<t0>, 1, 3)"],
    [VALUE, "replace(<t0>, <t0>, '$&')"],
    [VALUE, "coalesce(<t0>, <t0>)"],
    [VALUE, "nullif(<t0>, <t0>)"],
    [VALUE, "case when <c0> then <t0> else <t0> end"],
    [VALUE, "strftime('%Y/%m/%d %w', <d0>)"],
  ],
  d: [
    [VALUE, "coalesce(day, <d0>)"],
    [VALUE, 'max("end", <d0>)'],
  ],
};

const LEAVES = {
  n: ["x", "y", "X", '"net worth"', "[net worth]", "0", "1", "2", "2.5", ".5", "1e1", "null"],
  c: ["flag", "(x > 0)", "(y < x)", "(1 = 1)"],
  t: ["s", "t", "`s`", "'a'", "'B'", "'it''s'"],
  d: ["day", '"end"', "'2015-01-04'"],
};

/** `type` is `n`, `c`, `t` or `d`. */
export function randomExpression(random, type, depth, least = OR) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  if (depth === 0 || random() < 0.1) {
    const leaf = pick(LEAVES[type]);
    return { ours: leaf, sqlite: leaf };
  }
  const [level, form, other] = pick(FORMS[type]);
  const parts = [];
  const ours = form.replace(/<([nctd])(\d)>/g, (_, of, binds) => {
    parts.push(randomExpression(random, of, depth - 1, Number(binds)));
    return parts.at(-1).ours;
  });
  let next = 0;
  const sqlite = other
    ? other.replace(/\$(\d)/g, (_, at) => parts[at - 1].sqlite)
    : form.replace(/<[nctd]\d>/g, () => parts[next++].sqlite);
  return level < least ? { ours: `(${ours})`, sqlite: `(${sqlite})` } : { ours, sqlite };
}

/** Functions whose last digit may differ from one library to another, so that nothing is to be built on them. */
export function inexactExpression(random) {
  const forms = [
    "ln($)",
    "log($)",
    "log2($)",
    "log(y, $)",
    "exp(min($, 9))",
    "power(nullif($, 0), y % 3)",
    "pow(x, 0.5)",
  ];
  const form = [...forms, "round(floor(4 * ($)) / 4.0, 1)"][Math.floor(random() * (forms.length + 1))];
  const { ours, sqlite } = randomExpression(random, "n", 2);
  return { ours: form.replace("$", () => ours), sqlite: form.replace("$", () => sqlite) };
}
