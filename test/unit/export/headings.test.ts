import { expect, test } from "vitest";
import { exportModel } from "../../../src/export";
import { sampleTable, train } from "../../support/engine";

test.each([
  ["penguins", { target: "sex", metric: "auc" }, "AUC", ({ auc }) => `AUC ${auc.toFixed(3)}, accuracy `],
  ["iris", { metric: "log-loss" }, "log loss", ({ logLoss }) => `Log loss ${logLoss.toFixed(3)}, accuracy `],
  ["diabetes", { metric: "mae" }, "MAE", ({ mae }) => `MAE ${mae.toFixed(2)}, R² `],
  ["diabetes", {}, "R²", ({ r2 }) => `R² ${r2.toFixed(3)} (5-fold cross-validation).`],
])("exports of %s with %o lead with the model's metric", async (table, options, name, sentenceOf) => {
  const model = await train(sampleTable(table), { ...options, maxDepth: 2 });
  for (const format of ["python", "sql", "rules", "html"]) {
    expect(exportModel(model, { format }).text, format).toContain(sentenceOf(model.evaluation));
  }
  const { text } = exportModel(model, { format: "html" });
  const { metricError, standardError } = model.evaluation;
  const [, stated] = text.split(`the standard error of that ${name} is `);
  expect(Number.parseFloat(stated)).toBeCloseTo(metricError ?? standardError, 2);
  expect(/<th scope="row">([^<]*)/.exec(text.split("<h2>Scores</h2>")[1])[1].toLowerCase()).toBe(name.toLowerCase());
});
