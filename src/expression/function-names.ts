// The functions that an expression may call, apart from their code, so that the panel can offer them.

/** The parameters of each. One in brackets may be left out, and `…` stands for any number more. */
export const functionParameters = {
  abs: "x",
  ceil: "x",
  coalesce: "x, y, …",
  day: "date",
  exp: "x",
  floor: "x",
  hour: "date",
  ifnull: "x, y",
  iif: "condition, x, y",
  julianday: "date",
  length: "text",
  ln: "x",
  log: "[base], x",
  log10: "x",
  log2: "x",
  lower: "text",
  max: "x, y, …",
  min: "x, y, …",
  minute: "date",
  month: "date",
  nullif: "x, y",
  power: "x, y",
  quarter: "date",
  replace: "text, old, new",
  round: "x, [digits]",
  sign: "x",
  sqrt: "x",
  strftime: "format, date",
  substr: "text, start, [length]",
  trim: "text",
  trunc: "x",
  upper: "text",
  weekday: "date",
  year: "date",
};

export type FunctionName = keyof typeof functionParameters;

/** Other engines' names for the same. */
export const functionAliases: Record<string, FunctionName> = {
  ceiling: "ceil",
  dow: "weekday",
  if: "iif",
  pow: "power",
  substring: "substr",
};
