// Which of a Parquet file's columns make the table, in what order, and what their values mean.
import type { FileMetaData, SchemaElement, SchemaTree } from "hyparquet/src/types.js";
import * as v from "valibot";
import type { Field } from "../typed/types";
import type { CountedColumn, Meaning, StoredColumn } from "./types";

const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** Older writers give only a converted type, and newer ones may give only a logical type. */
function meaningOf(element: SchemaElement, bytesAreText: boolean): Meaning | undefined {
  const { type, converted_type: converted = "", logical_type: logical } = element;
  const named = logical?.type ?? converted;
  if (logical?.type === "DECIMAL") return { kind: "decimal", scale: logical.scale };
  if (converted === "DECIMAL") return { kind: "decimal", scale: element.scale ?? 0 };
  if (type === "BOOLEAN") return { kind: "boolean" };
  if (type === "FLOAT" || type === "DOUBLE") return { kind: "float" };
  if (type === "INT96") return { kind: "julian" };
  if (type === "INT32" || type === "INT64") {
    if (named === "DATE") return { kind: "days" };
    if (named.startsWith("TIME")) {
      const unit = logical && "unit" in logical ? logical.unit : converted.endsWith("MICROS") ? "MICROS" : "MILLIS";
      return { kind: named.startsWith("TIMESTAMP") ? "timestamp" : "time", perMillisecond: PER_MILLISECOND[unit] };
    }
    const isUnsigned = logical?.type === "INTEGER" ? !logical.isSigned : converted.startsWith("UINT");
    return { kind: "integer", isUnsigned };
  }
  if (named === "UUID") return { kind: "uuid" };
  if (named === "FLOAT16") return { kind: "float16" };
  return ["STRING", "UTF8", "ENUM"].includes(named) || (bytesAreText && !named) ? { kind: "text" } : undefined;
}

function leafCount(root: SchemaTree): number {
  const nodes = [root];
  for (const { children } of nodes) for (const child of children) nodes.push(child);
  return nodes.filter(({ element }) => element.type).length;
}

const pandasSchema = v.object({
  index_columns: v.array(
    v.union([v.string(), v.object({ name: v.nullable(v.string()), start: v.number(), step: v.number() })]),
  ),
});

/** The columns of pandas' index: stored ones by their names, and ranges, which matter only if they are named. */
function indexOf({ key_value_metadata: pairs }: FileMetaData): (string | CountedColumn)[] {
  const text = pairs?.find(({ key }) => key === "pandas")?.value;
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), pandasSchema), text);
  if (!success) return [];
  return output.index_columns.flatMap((level): (string | CountedColumn)[] => {
    if (typeof level === "string") return [level];
    return level.name ? [{ name: level.name, start: level.start, step: level.step }] : [];
  });
}

/** The index comes first, as in pandas' CSV files. It is stored last, where it would be taken for the target. */
export function listColumns(
  metadata: FileMetaData,
  root: SchemaTree,
): { columns: (StoredColumn | CountedColumn)[]; leftOut: string[] } {
  // Impala and early Hive mark no text as such. Any writer that keeps notes, or marks some, does.
  const bytesAreText =
    !metadata.key_value_metadata?.length && !metadata.schema.some(({ converted_type }) => converted_type === "UTF8");
  const stored: StoredColumn[] = [];
  const leftOut: string[] = [];
  let chunk = 0;
  for (const child of root.children) {
    const { element } = child;
    const { name, type, type_length: bytes, repetition_type: repetition } = element;
    const meaning = type && repetition !== "REPEATED" && meaningOf(element, bytesAreText);
    if (meaning) stored.push({ name, chunk, type, bytes, isOptional: repetition !== "REQUIRED", meaning });
    else leftOut.push(name);
    chunk += leafCount(child);
  }
  const index = indexOf(metadata).flatMap((level): (StoredColumn | CountedColumn)[] =>
    typeof level === "string" ? stored.filter(({ name }) => name === level) : [level],
  );
  return { columns: [...new Set([...index, ...stored])], leftOut };
}

export function fieldOf(column: StoredColumn | CountedColumn): Field {
  const kind = "meaning" in column ? column.meaning.kind : "integer";
  const isRowIndex = /^__index_level_\d+__$/.test(column.name);
  const isLabel = kind === "boolean" || kind === "text" || kind === "uuid";
  const isDate = kind === "days" || kind === "julian" || kind === "timestamp" || kind === "time";
  return {
    title: isRowIndex ? "" : column.name,
    type: isLabel ? "category" : isDate ? "date" : "number",
    isInteger: kind === "integer" || kind === "decimal",
    isRowIndex,
  };
}
