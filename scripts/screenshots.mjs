// Retakes the pictures of the panel in media/screenshots, in a real VS Code. It needs pngquant, and on Linux the
// Inter font, which is closer than DejaVu Sans to what a desktop shows.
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

const vscode = new Workbench();
const { button, node, open, part, region, setOptions, settled, slider, type } = drive(vscode);

async function keep(name, taken) {
  run("pngquant", [
    "--force",
    "--strip",
    "--nofs",
    "--output",
    join(root, "media/screenshots", `${name}.png`),
    await taken,
  ]);
}

async function keepPanel(name) {
  await vscode.page.mouse.move(0, 0);
  await settled();
  await keep(name, vscode.screenshotPanel(name));
}

async function takeDecision() {
  await vscode.reset();
  await vscode.setTheme("light");
  await vscode.train("subscribers.csv");
  await vscode.setPanelWidth(500);
  await open("Segments");
  await type("Cost of acting", "25");
  await type("Cost of a miss", "100");
  await part(".summary").getByText("cutoff").waitFor();
  await settled();
  await button(/^Hold back/).click();
  await button("Train on all rows").waitFor();
  await keepPanel("segments");
  await open("Scores");
  await part(".decision-fields").evaluate((fields) => fields.scrollIntoView());
  await keepPanel("curves");
}

async function takeAll() {
  await vscode.setTheme("dark");
  await vscode.train("iris.csv", "species");
  await vscode.command("View: Toggle Primary Side Bar Visibility");
  await vscode.setPanelWidth(640);
  await vscode.nodes.first().click();
  await slider("Cut of petal_length").waitFor();
  await settled();
  await vscode.hover("iris.csv", "sepal_length");
  await keep("overview", vscode.screenshot("overview"));
  await vscode.command("View: Toggle Primary Side Bar Visibility");
  await vscode.setPanelWidth(500);

  await type("Threshold", "4.75");
  await region("Tried split").getByText("gain").waitFor();
  await region("The cut").evaluate((section) => section.scrollIntoView());
  await keepPanel("what-if");
  await setOptions({ Pruning: "None" });
  await button(/^Growth/).click();
  await slider("Splits made").fill("2");
  await keepPanel("growth");

  await vscode.reset();
  await vscode.setTheme("light");
  await vscode.train("penguins.csv", "species");
  await setOptions({ "Maximum leaves": 3 });
  await vscode.setPanelWidth(500);
  await vscode.nodes.first().click();
  await part(".draggable").waitFor();
  await keepPanel("split");
  await vscode.setTheme("high-contrast");
  await button("Close").click();
  await vscode.openFile("penguins.csv");
  await vscode.goTo(200);
  await region("Row at the cursor").waitFor();
  await keepPanel("high-contrast");

  await vscode.reset();
  await vscode.setTheme("light");
  await vscode.train("diabetes.csv");
  await vscode.setPanelWidth(500);
  await setOptions({ Pruning: "None", "Maximum leaves": 20 });
  await part(".tree-outline").waitFor();
  await keepPanel("outline");
  for (let step = 0; step < 2; step++) await button(/^Undo$/).click();
  await settled();
  await button(/^Size/).click();
  await slider("Tree size").waitFor();
  await keepPanel("size");

  await vscode.setTheme("dark");
  await vscode.tab("Tree: diabetes.csv").click();
  await vscode.explorerItem("big.tree.json").dblclick();
  await node(/^x\d+ ≤/)
    .first()
    .waitFor();
  await button("Show as a diagram").click();
  await button("Unfold all").click();
  await button(/^Find/).click();
  await vscode.panel.getByRole("textbox", { name: "Column or class" }).fill("x13");
  await keepPanel("big-tree");
}

const { server, stop } = await startServer();
try {
  await vscode.open(server, {
    files: {
      "big.tree.json": JSON.stringify(makeTree({ splits: 15_000 })),
      "subscribers.csv": readFileSync(join(root, "media/samples/subscribers.csv")),
    },
    settings: { "editor.minimap.enabled": false, "breadcrumbs.enabled": false },
    viewport: { width: 1280, height: 960 },
    scale: 1.5,
  });
  await takeAll();
  await takeDecision();
} finally {
  await vscode.close();
  await stop();
}
