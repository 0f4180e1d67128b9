// SQL's operations, for exported code that computes derived columns. They mean what expression/evaluate.ts does.

/** JavaScript leaves out what stands between ‹ and ›. */
export const scriptFormulaHelpers = {
  sqlText: `function sqlText(value‹: unknown›)‹: string | null› {
  return (typeof value === "string" ? value.trim().normalize() : text(value)) || null;
}`,

  sqlCondition: `function sqlCondition(value‹: unknown›)‹: boolean | null› {
  const word = text(value).toLowerCase();
  return word === "true" || word === "false" ? word === "true" : null;
}`,

  sqlIsNull: `function sqlIsNull(value‹: unknown›)‹: boolean› {
  return value === null || Number.isNaN(value);
}`,

  sqlDivide: `function sqlDivide(a‹: number›, b‹: number›)‹: number› {
  return b === 0 ? NaN : a / b;
}`,

  sqlRemainder: `function sqlRemainder(a‹: number›, b‹: number›)‹: number› {
  return Math.trunc(a) % Math.trunc(b);
}`,

  sqlFloor: `function sqlFloor(x‹: number›)‹: number› {
  return Math.floor(x);
}`,

  sqlCeil: `function sqlCeil(x‹: number›)‹: number› {
  return Math.ceil(x);
}`,

  sqlTrunc: `function sqlTrunc(x‹: number›)‹: number› {
  return Math.trunc(x);
}`,

  sqlSqrt: `function sqlSqrt(x‹: number›)‹: number› {
  return Math.sqrt(x);
}`,

  sqlExp: `function sqlExp(x‹: number›)‹: number› {
  return Math.exp(x);
}`,

  sqlRound: `/** A half goes away from zero. */
function sqlRound(x‹: number›)‹: number› {
  return Math.sign(x) * Math.floor(Math.abs(x) + 0.5);
}`,

  sqlLn: `function sqlLn(x‹: number›)‹: number› {
  return x > 0 ? Math.log(x) : NaN;
}`,

  sqlLog10: `function sqlLog10(x‹: number›)‹: number› {
  return x > 0 ? Math.log10(x) : NaN;
}`,

  sqlPower: `function sqlPower(a‹: number›, b‹: number›)‹: number› {
  return Number.isNaN(a) ? NaN : a ** b;
}`,

  sqlIndicator: `function sqlIndicator(truth‹: boolean | null›)‹: number› {
  return truth === null ? NaN : Number(truth);
}`,

  sqlDatePart: `/** In UTC. Sunday is weekday 0. */
function sqlDatePart(milliseconds‹: number›, part‹: string›)‹: number› {
  const moment = new Date(milliseconds);
  const parts‹: Record<string, number>› = {
    year: moment.getUTCFullYear(),
    month: moment.getUTCMonth() + 1,
    day: moment.getUTCDate(),
    weekday: moment.getUTCDay(),
    hour: moment.getUTCHours(),
    minute: moment.getUTCMinutes(),
  };
  return parts[part];
}`,

  sqlLeadingNumber: String.raw`/** The number that a text starts with, or else 0. */
function sqlLeadingNumber(whole‹: string | null›)‹: number› {
  const start = /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/i;
  return whole === null ? NaN : Number(start.exec(whole)?.[0] ?? 0);
}`,

  sqlLength: `function sqlLength(whole‹: string | null›)‹: number› {
  return whole === null ? NaN : Array.from(whole).length;
}`,

  sqlLower: `function sqlLower(whole‹: string | null›)‹: string | null› {
  return whole?.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) ?? null;
}`,

  sqlUpper: `function sqlUpper(whole‹: string | null›)‹: string | null› {
  return whole?.replace(/[a-z]+/g, (letters) => letters.toUpperCase()) ?? null;
}`,

  sqlTrim: `function sqlTrim(whole‹: string | null›)‹: string | null› {
  return whole?.replace(/^ +|(?<! ) +$/g, "") ?? null;
}`,

  sqlConcat: `function sqlConcat(a‹: string | null›, b‹: string | null›)‹: string | null› {
  return a === null || b === null ? null : a + b;
}`,

  sqlReplace: `function sqlReplace(whole‹: string | null›, old‹: string | null›, by‹: string | null›)‹: string | null› {
  if (whole === null || old === null || by === null) return null;
  return old ? whole.split(old).join(by) : whole;
}`,

  sqlSubstring: `function sqlSubstring(whole‹: string | null›, start‹: number›, length‹: number›)‹: string | null› {
  return whole === null ? null : Array.from(whole).slice(start - 1, start - 1 + length).join("");
}`,

  sqlPadded: `function sqlPadded(whole‹: number›, digits‹: number›)‹: string | null› {
  return Number.isNaN(whole) ? null : String(whole).padStart(digits, "0");
}`,

  sqlSortable: `/** A text that sorts as this one's code points do. */
function sqlSortable(whole‹: string | null›)‹: string | null› {
  return whole?.replace(/./gsu, (letter) => String(letter.codePointAt(0)).padStart(7, "0")) ?? null;
}`,

  sqlCompare: `function sqlCompare‹<T extends number | string | boolean>›(a‹: T | null›, sign‹: string›, b‹: T | null›)‹: boolean | null› {
  if (a === null || b === null || Number.isNaN(a) || Number.isNaN(b)) return null;
  return sign === "!=" ? a !== b : sign.includes(a < b ? "<" : a > b ? ">" : "=");
}`,

  sqlIn: `function sqlIn(value‹: unknown›, listed‹: unknown[]›)‹: boolean | null› {
  return sqlIsNull(value) ? null : listed.includes(value);
}`,

  sqlLike: `function sqlLike(whole‹: string | null›, pattern‹: string›)‹: boolean | null› {
  return whole === null ? null : new RegExp("^" + pattern + "$", "su").test(whole);
}`,

  sqlNot: `function sqlNot(truth‹: boolean | null›)‹: boolean | null› {
  return truth === null ? null : !truth;
}`,

  sqlAnd: `function sqlAnd(...truths‹: (boolean | null)[]›)‹: boolean | null› {
  return truths.includes(false) ? false : truths.includes(null) ? null : true;
}`,

  sqlOr: `function sqlOr(...truths‹: (boolean | null)[]›)‹: boolean | null› {
  return truths.includes(true) ? true : truths.includes(null) ? null : false;
}`,

  sqlCoalesce: `function sqlCoalesce‹<T>›(...values‹: T[]›)‹: T› {
  return values.find((value) => !sqlIsNull(value)) ?? values[0];
}`,

  sqlCase: `/** The result of the first case whose condition is true, as the last one's is. */
function sqlCase‹<T>›(...cases‹: [boolean | null, T][]›)‹: T› {
  return cases.filter(([condition]) => condition)[0][1];
}`,
};

export type FormulaHelperName = keyof typeof scriptFormulaHelpers;

/** Python already orders text by code points. */
export const pythonFormulaHelpers: Record<Exclude<FormulaHelperName, "sqlSortable">, string> = {
  sqlText: `def _sql_text(value):
    text = value.strip() if isinstance(value, str) else _text(value)
    return unicodedata.normalize("NFC", text) or None`,

  sqlCondition: `def _sql_condition(value):
    return {"true": True, "false": False}.get(_text(value).lower())`,

  sqlIsNull: `def _sql_is_null(value):
    return value is None or isinstance(value, float) and math.isnan(value)`,

  sqlDivide: `def _sql_divide(a, b):
    return math.nan if b == 0 else a / b`,

  sqlRemainder: `def _sql_remainder(a, b):
    a, b = _sql_trunc(a), _sql_trunc(b)
    return math.nan if b == 0 or math.isinf(a) else math.fmod(a, b)`,

  sqlFloor: `def _sql_floor(x):
    return float(math.floor(x)) if math.isfinite(x) else x`,

  sqlCeil: `def _sql_ceil(x):
    return float(math.ceil(x)) if math.isfinite(x) else x`,

  sqlTrunc: `def _sql_trunc(x):
    return math.modf(x)[1]`,

  sqlSqrt: `def _sql_sqrt(x):
    return math.sqrt(x) if x >= 0 else math.nan`,

  sqlExp: `def _sql_exp(x):
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf`,

  sqlRound: `def _sql_round(x):
    """A half goes away from zero."""
    return math.copysign(_sql_floor(abs(x) + 0.5), x)`,

  sqlLn: `def _sql_ln(x):
    return math.log(x) if x > 0 else math.nan`,

  sqlLog10: `def _sql_log10(x):
    return math.log10(x) if x > 0 else math.nan`,

  sqlPower: `def _sql_power(a, b):
    if math.isnan(a) or math.isnan(b) or a < 0 and b % 1:
        return math.nan
    try:
        return a**b
    except (OverflowError, ZeroDivisionError):
        return -math.inf if a < 0 and b % 2 else math.inf`,

  sqlIndicator: `def _sql_indicator(truth):
    return math.nan if truth is None else float(truth)`,

  sqlDatePart: `def _sql_date_part(milliseconds, part):
    """In UTC. Sunday is weekday 0."""
    if math.isnan(milliseconds):
        return math.nan
    moment = datetime.fromisoformat("1970-01-01") + timedelta(milliseconds=milliseconds)
    return float(moment.isoweekday() % 7 if part == "weekday" else getattr(moment, part))`,

  sqlLeadingNumber: String.raw`def _sql_leading_number(text):
    """The number that a text starts with, or else 0."""
    if text is None:
        return math.nan
    start = re.match(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text)
    return float(start[0]) if start else 0.0`,

  sqlLength: `def _sql_length(text):
    return math.nan if text is None else float(len(text))`,

  sqlLower: `def _sql_lower(text):
    return text and re.sub("[A-Z]+", lambda letters: letters[0].lower(), text)`,

  sqlUpper: `def _sql_upper(text):
    return text and re.sub("[a-z]+", lambda letters: letters[0].upper(), text)`,

  sqlTrim: `def _sql_trim(text):
    return text and text.strip(" ")`,

  sqlConcat: `def _sql_concat(a, b):
    return None if None in (a, b) else a + b`,

  sqlReplace: `def _sql_replace(text, old, new):
    return None if None in (text, old, new) else text.replace(old, new) if old else text`,

  sqlSubstring: `def _sql_substring(text, start, length):
    return text and text[start - 1 : start - 1 + length]`,

  sqlPadded: `def _sql_padded(whole, digits):
    return None if math.isnan(whole) else str(int(whole)).zfill(digits)`,

  sqlCompare: `def _sql_compare(a, sign, b):
    if _sql_is_null(a) or _sql_is_null(b):
        return None
    return a != b if sign == "!=" else ("<" if a < b else ">" if a > b else "=") in sign`,

  sqlIn: `def _sql_in(value, listed):
    return None if _sql_is_null(value) else value in listed`,

  sqlLike: `def _sql_like(text, pattern):
    return None if text is None else re.fullmatch(pattern, text, re.DOTALL) is not None`,

  sqlNot: `def _sql_not(truth):
    return None if truth is None else not truth`,

  sqlAnd: `def _sql_and(*truths):
    return False if False in truths else None if None in truths else True`,

  sqlOr: `def _sql_or(*truths):
    return True if True in truths else None if None in truths else False`,

  sqlCoalesce: `def _sql_coalesce(*values):
    return next((value for value in values if not _sql_is_null(value)), values[0])`,

  sqlCase: `def _sql_case(*cases):
    """The result of the first case whose condition is true, as the last one's is."""
    return next(result for condition, result in cases if condition)`,
};
