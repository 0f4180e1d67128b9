import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../../package.json";
import { type OptionSpec, optionSpecs } from "../../../src/model/options";

const { commands, configuration, jsonValidation, languageModelTools, walkthroughs } = manifest.contributes;
const settings = Object.assign({}, ...configuration.map(({ properties }) => properties));

function settingFor(spec: OptionSpec) {
  if (spec.kind === "choice") {
    const choices = { enum: [null, ...spec.choices], enumItemLabels: ["Default", ...spec.choices] };
    return { type: ["string", "null"], default: null, ...choices };
  }
  if ("min" in spec) return { type: [spec.kind, "null"], default: null, minimum: spec.min, maximum: spec.max };
  return { type: "boolean", default: false };
}

test("every option that is not per table is a setting, with the same values and description", () => {
  const expected = Object.entries<OptionSpec>(optionSpecs)
    .filter(([, spec]) => !spec.perTable)
    .map(([name, spec], at) => [
      `decisionTreeExplorer.training.${name}`,
      { order: at + 1, scope: "resource", ...settingFor(spec), description: spec.description },
    ]);
  const training = Object.entries(settings).filter(([name]) => name.includes(".training."));
  expect(Object.fromEntries(training)).toEqual(Object.fromEntries(expected));
});

test("the files that the manifest names are there", () => {
  const steps = walkthroughs.flatMap((walkthrough) => walkthrough.steps);
  const files = [manifest.icon, ...jsonValidation.map(({ url }) => url), ...steps.map(({ media }) => media.markdown)];
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
});

test("the tools' options exist, and the manual names every tool", () => {
  const options = languageModelTools.flatMap(({ inputSchema }) =>
    Object.keys(inputSchema.properties.options.properties),
  );
  expect(options.filter((name) => !(name in optionSpecs))).toEqual([]);
  const manual = readFileSync("docs/agents.md", "utf8");
  const names = languageModelTools.flatMap(({ name, toolReferenceName }) => [
    name.split("_")[1],
    `#${toolReferenceName}`,
  ]);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("the manual names every command", () => {
  const [editor, automation] = ["editor", "automation"].map((page) =>
    readFileSync(`docs/reference/${page}.md`, "utf8"),
  );
  expect(commands.filter(({ title }) => !editor.includes(title))).toEqual([]);
  expect(commands.filter(({ command }) => !automation.includes(`\`${command.split(".")[1]}\``))).toEqual([]);
});
