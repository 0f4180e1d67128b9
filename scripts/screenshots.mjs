// Retakes the pictures in media/screenshots, or those named as arguments, in a real VS Code. It needs pngquant, and on
// Linux the Inter font, which is closer than DejaVu Sans to what a desktop shows.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree } from "../test/bench/make-tree.mjs";
import { drive } from "../test/support/panel-driver.mjs";
import { startServer } from "../test/support/server.mjs";
import { Workbench } from "../test/support/workbench.mjs";
import { root, run, which } from "./run.mjs";

if (!which("pngquant")) throw new Error("pngquant is needed. Run:\n  sudo apt-get install pngquant fonts-inter");
for (const folder of ["test-results", "media/screenshots"]) mkdirSync(join(root, folder), { recursive: true });
process.env.FONTCONFIG_FILE = join(root, "test-results/fonts.conf");
writeFileSync(
  process.env.FONTCONFIG_FILE,
  `<fontconfig>
  <include>/etc/fonts/fonts.conf</include>
  <selectfont><rejectfont><pattern><patelt name="family"><string>DejaVu Sans</string></patelt></pattern></rejectfont></selectfont>
  <alias><family>sans-serif</family><prefer><family>Inter</family></prefer></alias>
</fontconfig>`,
);

const viewport = { width: 1280, height: 960 };
const vscode = new Workbench();
const { button, node, open, part, region, setOptions, settled, slider, table, type } = drive(vscode);

async function train(theme, file, target, width = 500) {
  await vscode.setTheme(theme);
  await vscode.train(file, target);
  await vscode.setPanelWidth(width);
}

async function explainRoot() {
  await vscode.nodes.first().click();
  await region("The cut").getByRole("slider").waitFor();
  await settled();
}

async function decideByCosts() {
  await train("light", "subscribers.csv");
  await open("Segments");
  await type("Cost of acting", "25");
  await type("Cost of a miss", "100");
  await part(".summary").getByText("cutoff").waitFor();
  await settled();
  await button(/^Hold back/).click();
  await button("Train on all rows").waitFor();
}

const toggleSideBar = () => vscode.command("View: Toggle Primary Side Bar Visibility");

/** Each sets up a picture in an empty window. One that is not of the panel alone returns its file. */
const scenes = {
  async overview() {
    await vscode.page.setViewportSize({ width: 1600, height: 780 });
    await train("dark", "subscribers.csv");
    await toggleSideBar();
    await vscode.setPanelWidth(850);
    await button("Show as a diagram").click();
    await vscode.hover("subscribers.csv", "months");
    const taken = await vscode.screenshot("overview");
    await toggleSideBar();
    await vscode.page.setViewportSize(viewport);
    return taken;
  },
  async hover() {
    await vscode.setTheme("light");
    await vscode.openFile("iris.csv");
    await vscode.hover("iris.csv", "sepal_length");
    await vscode.hoverWidget.locator("img").evaluate((chart) => chart.decode());
    const { x, y } = await vscode.editor("iris.csv").boundingBox();
    const hover = await vscode.hoverWidget.boundingBox();
    const path = join(root, "test-results/hover.png");
    await vscode.page.screenshot({ path, clip: { x, y, width: 580, height: hover.y + hover.height + 2 - y } });
    return path;
  },
  async split() {
    await train("light", "penguins.csv", "species");
    await setOptions({ "Maximum leaves": 3 });
    await explainRoot();
  },
  async outline() {
    await train("light", "diabetes.csv");
    await part(".tree-outline").waitFor();
  },
  async "what-if"() {
    await train("dark", "iris.csv", "species");
    await type("Maximum depth", "2");
    await settled();
    await explainRoot();
    await type("Threshold", "4.75");
    await region("Tried split").getByText("gain").waitFor();
    await region("The cut").evaluate((section) => section.scrollIntoView());
  },
  async size() {
    await train("light", "diabetes.csv");
    await button(/^Simplest tree/).click();
    await region("Size").getByText("has this size").waitFor();
  },
  async growth() {
    await train("dark", "iris.csv", "species");
    await setOptions({ Pruning: "None" });
    await button(/^Growth/).click();
    await slider("Splits made").fill("2");
  },
  async "big-tree"() {
    await train("dark", "iris.csv", "species");
    await vscode.tab("Tree: iris.csv").click();
    await vscode.explorerItem("big.tree.json").dblclick();
    await node(/^x\d+ ≤/)
      .first()
      .waitFor();
    await button("Show as a diagram").click();
    await button("Unfold all").click();
    await button(/^Find/).click();
    await vscode.panel.getByRole("textbox", { name: "Column or class" }).fill("x13");
  },
  async "high-contrast"() {
    await train("high-contrast", "penguins.csv", "species");
    await setOptions({ "Maximum leaves": 3 });
    await vscode.openFile("penguins.csv");
    await vscode.goTo(200);
    await region("Row at the cursor").waitFor();
  },
  async "views-scores"() {
    await train("dark", "penguins.csv", "species");
    await open("Scores");
    await button("Where to act").click();
    await vscode.panel.getByRole("gridcell").nth(1).click();
    await table("Rows of the cell").waitFor();
  },
  segments: decideByCosts,
  async curves() {
    await decideByCosts();
    await open("Scores");
    await part(".decision-fields").evaluate((fields) => fields.scrollIntoView());
  },
  async "views-regions"() {
    await train("dark", "iris.csv", "species");
    await open("Segments");
    await button("Regions").click();
    await vscode.panel.getByRole("listbox", { name: "Regions" }).getByRole("option").nth(1).click();
  },
  async "views-data"() {
    await train("dark", "penguins.csv", "species");
    await open("Data");
  },
  async "views-compare"() {
    await train("light", "penguins.csv", "species");
    await open("Compare");
    await part(".verdict").waitFor();
  },
  async waterfall() {
    await vscode.setTheme("light");
    await vscode.openFile("penguins.csv");
    await vscode.contextMenu(vscode.explorerItem("species.txt"), "Open LightGBM or XGBoost Model");
    await button("Give It a Table").click();
    await vscode.pick("penguins.csv");
    await node(/table: 344 rows/).waitFor();
    await vscode.openFile("penguins.csv");
    await vscode.setPanelWidth(500);
    await vscode.goTo(190);
    await button("Waterfall").click();
    await region("Row at the cursor")
      .getByRole("img", { name: /^Contributions/ })
      .waitFor();
  },
  async contributions() {
    await train("light", "subscribers.csv");
    await setOptions({ Ensemble: "Histogram boosting" });
    await open("Ensemble");
    await button("Contributions").click();
    await part(".one-row svg").waitFor();
    await part(".swarms").waitFor();
    await region("Contributions").evaluate((section) => section.scrollIntoView());
  },
  async "views-ensemble"() {
    await train("light", "iris.csv", "species");
    await setOptions({ Ensemble: "Random forest" });
    await open("Ensemble");
    await part(".readout").waitFor();
  },
};

async function pictureOfPanel(name) {
  await vscode.page.mouse.move(0, 0);
  await settled();
  return vscode.screenshotPanel(name);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenes);
const unknown = names.find((name) => !Object.hasOwn(scenes, name));
if (unknown) throw new Error(`There is no picture "${unknown}". Choose from: ${Object.keys(scenes).join(", ")}`);

const { server, stop } = await startServer();
try {
  await vscode.open(server, {
    files: {
      "big.tree.json": JSON.stringify(makeTree({ splits: 15_000 })),
      "species.txt": readFileSync(join(root, "test/fixtures/boosters/lightgbm.txt")),
      "subscribers.csv": readFileSync(join(root, "media/samples/subscribers.csv")),
    },
    settings: { "editor.minimap.enabled": false, "breadcrumbs.enabled": false },
    viewport,
    scale: 1.5,
  });
  for (const name of names) {
    const taken = (await scenes[name]()) ?? (await pictureOfPanel(name));
    run("pngquant", [
      "--force",
      "--strip",
      "--nofs",
      "--output",
      join(root, "media/screenshots", `${name}.png`),
      taken,
    ]);
    await vscode.reset();
  }
} finally {
  await vscode.close();
  await stop();
}
