// A tree for other programs to draw: Graphviz's DOT, and a Mermaid flowchart.
import { countOf } from "../base/text";
import { inks } from "../drawing/ink";
import { nodeText } from "../drawing/node-text";
import { nodeShade, type Scene, sceneOf } from "../drawing/scene";
import { fitText } from "../drawing/text";
import type { SavedModel } from "../model/format/schema";
import { answerOf, gapsNote, shareOfRows } from "../model/headline";
import { branchLabel, splitTitle } from "../model/words";

const MAX_LEVELS = 8;
/** In ems. These programs size a box to its text, so only what would swamp the picture is shortened. */
const MAX_TEXT_WIDTH = 40;

function boxLines(scene: Scene, id: number): string[] {
  const node = scene.nodes[id];
  const { split } = node;
  const title = split ? splitTitle(split, scene.types.get(split.column), MAX_LEVELS) : answerOf(scene, node);
  return [fitText(title, MAX_TEXT_WIDTH, 1), ...nodeText(scene, id).lines];
}

function edgesFrom(scene: Scene, id: number): { child: number; label: string }[] {
  const { nodes, types } = scene;
  const { split, children = [] } = nodes[id];
  if (!split) return [];
  return children.map((child, branch) => ({
    child,
    label:
      fitText(branchLabel(split, branch, types.get(split.column), MAX_LEVELS), MAX_TEXT_WIDTH, 1) +
      gapsNote(scene, split, branch),
  }));
}

/** A leaf's colour as `#rrggbb`, which both programs take with two more digits for opacity. */
function leafColor(scene: Scene, id: number): string {
  const { color } = nodeShade(scene, scene.nodes[id]);
  if (color.startsWith("#")) return color;
  const channels = color.match(/\d+/g) ?? [];
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}

/** Graphviz reads entities such as `&lt;` even in a quoted string. */
function dotText(...lines: string[]): string {
  return `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
}

export function treeDot(model: SavedModel, titles: string[]): string {
  const scene = sceneOf(model);
  const { line, card } = inks.light;
  const statements = [
    `graph [label=${dotText(...titles.map((title) => fitText(title, 2 * MAX_TEXT_WIDTH, 1)))}, labelloc=t, fontname="Helvetica", ordering=out]`,
    `node [shape=box, style="rounded,filled", color="${line}", fillcolor="${card}", fontname="Helvetica", fontsize=11]`,
    `edge [color="${line}", arrowhead=none, fontname="Helvetica", fontsize=10]`,
  ];
  scene.nodes.forEach(({ split }, id) => {
    const tint = split ? "" : `, color="${leafColor(scene, id)}", fillcolor="${leafColor(scene, id)}26"`;
    statements.push(`n${id} [label=${dotText(...boxLines(scene, id))}${tint}]`);
    for (const { child, label } of edgesFrom(scene, id)) {
      const width = 1 + 7 * shareOfRows(scene, scene.nodes[child]);
      statements.push(`n${id} -> n${child} [label=${dotText(`  ${label}`)}, penwidth=${width.toFixed(1)}]`);
    }
  });
  return `digraph tree {\n${statements.map((statement) => `  ${statement};\n`).join("")}}\n`;
}

/** Mermaid refuses a larger chart (its latest versions take more edges), and a chart cannot raise the limits itself. */
const MERMAID_LIMITS = { edges: 500, characters: 50_000 };

/** Whatever could be markup, Markdown, a formula, an icon or a directive is written as its character code. */
function mermaidText(...lines: string[]): string {
  const coded = lines.map((line) =>
    line.replace(
      /["#$%&*:;<>\\`~|@¶°ﬂ]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=^\d*)[-+.)](?= )/gu,
      (sign) => `#${sign.charCodeAt(0)};`,
    ),
  );
  return `"${coded.join("<br>") || " "}"`;
}

/** A tree past Mermaid's limits is drawn from the top down as far as they allow. */
export function treeMermaid(model: SavedModel, captions: string[]): string {
  const scene = sceneOf(model);
  const { nodes } = scene;
  const below = new Int32Array(nodes.length);
  for (let id = nodes.length - 1; id > 0; id--) below[scene.parents[id]] += below[id] + 1;
  const box = (id: number, isFolded: boolean): string => {
    const more = isFolded && below[id] > 0 ? [`… ${countOf(below[id], "node")} below`] : [];
    // Mermaid's boxes are narrow, and it would part a number from its name.
    const [title, ...lines] = boxLines(scene, id);
    const color = leafColor(scene, id);
    const style = nodes[id].split ? "" : `  style n${id} fill:${color}26,stroke:${color}\n`;
    return `  n${id}(${mermaidText(title, ...lines.flatMap((line) => line.split(/ · |, (?=\S+ of (?:rows|cover)$|all rows$)/)), ...more)})\n${style}`;
  };
  // Even a comment must hold nothing that could start a directive or a tag.
  const comment = (text: string): string => fitText(text, 2 * MAX_TEXT_WIDTH, 1).replace(/[%#<\u2028\u2029]/g, " ");
  // A comment would lose a condition's signs, so those are in a box of their own.
  const [caption, ...notes] = captions;
  const noted = notes.map((note) => fitText(note, 2 * MAX_TEXT_WIDTH, 1));
  const head = `flowchart TD\n  %% ${comment(caption)}\n${noted.length > 0 ? `  notes[${mermaidText(...noted)}]\n` : ""}`;

  const shown = [0];
  const edges = new Map<number, string>();
  let characters = head.length + box(0, true).length;
  // Breadth first: the list grows as it is read.
  for (const id of shown) {
    const branches = edgesFrom(scene, id);
    const text = branches.map(({ child, label }) => `  n${id} -->|${mermaidText(label)}| n${child}\n`).join("");
    const added = branches.reduce((length, { child }) => length + box(child, true).length, text.length);
    if (shown.length + branches.length > MERMAID_LIMITS.edges || characters + added > MERMAID_LIMITS.characters)
      continue;
    characters += added;
    edges.set(id, text);
    shown.push(...branches.map(({ child }) => child));
  }
  return head + shown.map((id) => box(id, !edges.has(id))).join("") + [...edges.values()].join("");
}
