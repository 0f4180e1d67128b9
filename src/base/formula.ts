// A column that is computed from others, as tables carry it and models record it.
import * as v from "valibot";
import { columnTypeSchema } from "./reading";

export const formulaSchema = v.object({
  name: v.string(),
  /** In SQL's spelling. */
  expression: v.string(),
  /** The columns that the expression names: the table's own, or earlier derived ones. */
  inputs: v.array(v.object({ name: v.string(), type: v.picklist([...columnTypeSchema.options, "boolean"]) })),
});
export type Formula = v.InferOutput<typeof formulaSchema>;
