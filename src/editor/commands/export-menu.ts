// Asks what to export a tree as.
import * as vscode from "vscode";
import type { ExportFormat, ExportRequest } from "../../engine/api";
import { askForText, askWith } from "../ask";

export interface ExportOptions
  extends Pick<ExportRequest, "dialect" | "table" | "details" | "plain" | "slide" | "title"> {
  format: ExportFormat | "png";
  /** A PNG goes to the clipboard. */
  copies?: boolean;
}

type Switches = Pick<ExportOptions, "details" | "plain">;

/** An item either ends the question with its `choices`, or `turns` a switch over. */
interface Item extends vscode.QuickPickItem {
  choices?: ExportOptions;
  turns?: keyof Switches;
}

function menu(switches: Switches): Item[] {
  const group = (label: string): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const code = (label: string, choices: ExportOptions, about?: string): Item => {
    const details = switches.details && choices.format !== "rules";
    const notes = [about, switches.plain && "plain", details && "with probabilities and the leaf"];
    return { label, description: notes.filter(Boolean).join(", "), choices: { ...choices, ...switches, details } };
  };
  const option = (turns: keyof Switches, label: string, description: string): Item => ({
    label,
    description,
    turns,
    iconPath: new vscode.ThemeIcon(switches[turns] ? "pass-filled" : "circle-large-outline"),
  });
  const slide = { format: "png", slide: true } as const;
  return [
    group("code"),
    code("Python", { format: "python" }),
    code("TypeScript", { format: "typescript" }),
    code("JavaScript", { format: "javascript" }),
    code("SQL", { format: "sql" }, "SQLite and PostgreSQL"),
    code("SQL for MySQL", { format: "sql", dialect: "mysql" }),
    code("SQL for Spark", { format: "sql", dialect: "spark" }),
    code("Rules", { format: "rules" }, "in words"),
    group("options for code"),
    option("details", "Add probabilities and the leaf", "as well as the prediction"),
    option("plain", "Plain form", "no surrogates: a missing value takes one fixed branch"),
    group("picture"),
    { label: "Copy for a slide", description: "a title, and rates in words", choices: { ...slide, copies: true } },
    { label: "Save for a slide", description: "the same, as a file", choices: slide },
    { label: "SVG", choices: { format: "svg" } },
    { label: "PNG", choices: { format: "png" } },
    { label: "DOT", description: "for Graphviz", choices: { format: "dot" } },
    { label: "Mermaid", choices: { format: "mermaid" } },
    {
      label: "HTML report",
      description: "tree, segments, scores, curves and assumptions",
      choices: { format: "html" },
    },
  ];
}

async function withTitle(choices: ExportOptions): Promise<ExportOptions> {
  const prompt = 'With none, it is "What predicts" and the target.';
  return { ...choices, title: await askForText({ placeHolder: "The slide's title", prompt }) };
}

export function pickFormat(): Promise<ExportOptions> {
  const picker = vscode.window.createQuickPick<Item>();
  const switches: Switches = {};
  picker.placeholder = "Export the tree as";
  picker.matchOnDescription = true;
  picker.keepScrollPosition = true;
  picker.items = menu(switches);
  return askWith(picker, ({ choices, turns }) => {
    if (!turns) return choices?.slide ? withTitle(choices) : choices;
    switches[turns] = !switches[turns];
    picker.value = "";
    picker.items = menu(switches);
    picker.activeItems = picker.items.filter((item) => item.turns === turns);
    return undefined;
  });
}
