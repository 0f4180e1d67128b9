import { toJsonSchema } from "@valibot/to-json-schema";
import { expect, test } from "vitest";
import { modelSchema } from "../../../src/model/format/schema";

test("media/tree.schema.json is the schema that files are read by (`npx vitest run schema.test -u` rewrites it)", async () => {
  const { nodes } = modelSchema.entries;
  const { $schema, ...schema } = toJsonSchema(modelSchema, { definitions: { node: nodes.item } });
  const about = { title: "Decision tree", description: "A tree or an ensemble saved by Decision Tree Explorer." };
  const text = `${JSON.stringify({ $schema, ...about, ...schema }, null, 2)}\n`;
  await expect(text).toMatchFileSnapshot("../../../media/tree.schema.json");
});
