// LightGBM's and XGBoost's own files in the panel: what their nodes say, and what is not offered.
import { expect, test } from "vitest";
import { largeLightGbm, stored, withDamagedLastTree } from "../support/boosters";
import { drive } from "../support/panel-driver.mjs";
import { usePanelPage } from "../support/panel-page.mjs";

const host = usePanelPage({
  "lightgbm.txt": stored("lightgbm.txt"),
  "xgboost.json": stored("xgboost.json"),
  "large.txt": largeLightGbm(),
  "other.txt": largeLightGbm(),
  "damaged.txt": withDamagedLastTree(largeLightGbm()),
});
const { button, expectSound, labels, look, open, part, region, text } = drive(host);

const rounded = (number) => Number(number).toPrecision(4);

test("an XGBoost tree has its file's gain, cover and sign, and no rows or impurity", async () => {
  const [tree] = JSON.parse(String(stored("xgboost.json"))).learner.gradient_booster.model.trees;
  await host.open("xgboost.json");
  const all = await labels();
  expect(all[0]).toContain(`< ${tree.split_conditions[0]}, raw score`);
  expect(all[0]).toContain(`XGBoost gain ${rounded(tree.loss_changes[0])}, cover ${rounded(tree.sum_hessian[0])}`);
  expect(all.join()).not.toMatch(/NaN|undefined|\d rows|mse|residual/);
  expect(await text(part(".summary"))()).toMatch(/^XGBoost gradient boosting of 12 trees Round 1, class 0: /);
  expect(await button(/Growth/).count()).toBe(0);

  await host.nodes.first().click();
  await expect.poll(text(region("Selected node"))).toMatch(/XGBoost gain .* cover .* the softmax of the scores\./);
  await expectSound();
  await open("Ensemble");
  expect(await text(part("#view"))()).toMatch(/Fitted by XGBoost [\d.]+, with the objective multi:softprob\./);
  await expectSound();
});

test("a LightGBM tree also counts its rows, and says which branch takes a gap", async () => {
  const first = (key) => new RegExp(`^${key}=(\\S+)`, "m").exec(String(stored("lightgbm.txt")))[1];
  await host.open("lightgbm.txt", null, { theme: "dark" });
  const all = await labels();
  expect(all[0]).toContain(
    `LightGBM gain ${rounded(first("split_gain"))} · cover ${rounded(first("internal_weight"))}, 344 rows`,
  );
  expect(all.filter((label) => /or missing$/.test(label))).toHaveLength((all.length - 1) / 2);
  await host.nodes.nth(all.findIndex((label) => /or missing$/.test(label))).click();
  await expect.poll(text(part(".rule"))).toMatch(/^Rows where .* \(or missing\)$/);
  await expectSound();
});

test("a large model's first tree is drawn before the others are read, which then moves nothing", async () => {
  const tabs = text(host.panel.getByRole("tab"));
  const release = host.delay("whole");
  await host.open("large.txt", null, { awaitsTree: false });
  await host.nodes.first().click();
  await expect.poll(text(region("Selected node"))).toContain("LightGBM gain");
  const before = [await tabs(), await labels(), await text(part(".summary"))()];
  expect(before[2]).toMatch(/^LightGBM gradient boosting of 1,200 trees Round 1, class 0: \d+ leaves, depth \d+$/);
  release();
  expect((await look()).selected).toEqual(["0"]);
  expect([await tabs(), await labels(), await text(part(".summary"))()]).toEqual(before);
  await open("Scores");
  expect(await text(part("#view"))()).toContain("flipper_length_mm");
  await expectSound();
});

test("a large model's opening can be cancelled, and taken up again", async () => {
  const release = host.delay("whole");
  await host.open("other.txt", null, { awaitsTree: false });
  await host.nodes.first().waitFor();
  await button("Cancel").click();
  await expect.poll(text(region("Messages"))).toContain("Opening was cancelled. Only the first tree has been read.");
  release();
  await button("Open again").click();
  await open("Scores");
  expect(await text(part("#view"))()).toContain("flipper_length_mm");
});

test("damage in a large model's last tree is told above its first, and nothing can be made from it", async () => {
  await host.open("damaged.txt");
  expect(await text(region("Messages"))()).toMatch(
    /damaged LightGBM model: leaf_value on line \d+ has "x".* Only the first tree has been read\./,
  );
  expect(await button("Export").isDisabled()).toBe(true);
  await expectSound();
});
