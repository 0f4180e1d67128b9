// Reads what `show_tree` stored in a notebook. A notebook may come from anyone, so nothing in it is taken on trust.
import * as v from "valibot";
import { InputError } from "../../base/errors";

/** Ten times what `show_tree` stores at most, packed and unpacked. */
const MAX_PACKED_CHARACTERS = 1_000_000;
const MAX_UNPACKED_BYTES = 20_000_000;

/** A model's file, gzipped, in base64. */
const packedSchema = v.optional(v.pipe(v.string(), v.maxLength(MAX_PACKED_CHARACTERS)));

const outputSchema = v.object({
  version: v.literal(1),
  /** The name of a file, with no folder. */
  name: v.pipe(v.string(), v.maxLength(255)),
  /** The whole model, or if that is too large perhaps its first trees. */
  model: packedSchema,
  preview: packedSchema,
  /** Where the whole model was, from the folder that the notebook ran in. */
  path: v.optional(v.pipe(v.string(), v.maxLength(4096))),
});

export type StoredOutput = v.InferOutput<typeof outputSchema>;

function damaged(): InputError {
  return new InputError("The model that this output stores is damaged. Run the cell again.");
}

export function parseOutput(output: unknown): StoredOutput {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(1)) }), output)) {
    throw new InputError("A newer version of Decision Tree Explorer wrote this output. Update the extension.");
  }
  const parsed = v.safeParse(outputSchema, output);
  if (!parsed.success) throw damaged();
  return parsed.output;
}

/** Stops at the limit, since a small text can unpack to gigabytes. */
export async function unpack(packed: string): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: BlobPart[] = [];
  let size = 0;
  try {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      pieces.push(next.value);
      size += next.value.length;
      if (size > MAX_UNPACKED_BYTES) throw await reader.cancel();
    }
  } catch {
    throw damaged();
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
