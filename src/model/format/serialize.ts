// A model as JSON text that diffs well: keys in the schema's order, and one node to a line.
import { modelSchema, type SavedModel } from "./schema";
import { versionNeeded } from "./version";

/** The parts of a valibot schema that give the order of keys. */
interface SchemaPart {
  type: string;
  wrapped?: SchemaPart;
  item?: SchemaPart;
  entries?: Record<string, SchemaPart>;
  options?: unknown;
}

const PIECE_LENGTH = 1 << 16;

/** The text comes in pieces because a forest can outgrow one string. No piece ends inside a character. */
export function* serializeModel(model: SavedModel): Iterable<string> {
  let piece = "";
  for (const text of layOut({ ...model, version: versionNeeded(model) }, modelSchema, "")) {
    piece += text;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield `${piece}\n`;
}

/** Looks through optional fields, and picks the variant of an ensemble. */
function shapeOf(value: unknown, shape: SchemaPart): SchemaPart {
  if (shape.wrapped) return shapeOf(value, shape.wrapped);
  if (shape.type !== "variant") return shape;
  const { method } = value as { method: string };
  const variants = shape.options as { type: string; entries: { method: SchemaPart & { options: string[] } } }[];
  return variants.find(({ entries }) => entries.method.options.includes(method)) ?? shape;
}

/** Recurses over the format's few levels, never over a tree, which is a flat list. */
function* layOut(value: unknown, field: SchemaPart, indent: string): Iterable<string> {
  const { type, entries, item } = shapeOf(value, field);
  const inner = `${indent}  `;
  let separator = "";
  if (entries || type === "record") {
    const fields = value as Record<string, unknown>;
    yield "{";
    for (const key of Object.keys(entries ?? fields)) {
      if (fields[key] === undefined) continue;
      yield `${separator}\n${inner}${JSON.stringify(key)}: `;
      yield* layOut(fields[key], entries?.[key] ?? { type: "number" }, inner);
      separator = ",";
    }
    yield separator ? `\n${indent}}` : "}";
  } else if (item?.entries) {
    const holdsTrees = "nodes" in item.entries || "trees" in item.entries;
    yield "[";
    for (const element of value as unknown[]) {
      yield `${separator}\n${inner}${holdsTrees ? "" : JSON.stringify(inOrder(element, item))}`;
      if (holdsTrees) yield* layOut(element, item, inner);
      separator = ",";
    }
    yield separator ? `\n${indent}]` : "]";
  } else {
    yield JSON.stringify(value);
  }
}

function inOrder(value: unknown, field: SchemaPart): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { entries, item } = shapeOf(value, field);
  if (item?.entries) return (value as unknown[]).map((element) => inOrder(element, item));
  if (!entries) return value;
  const ordered: Record<string, unknown> = {};
  for (const key in entries) {
    const entry = (value as Record<string, unknown>)[key];
    if (entry !== undefined) ordered[key] = inOrder(entry, entries[key]);
  }
  return ordered;
}
