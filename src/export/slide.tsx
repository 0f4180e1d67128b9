// A tree as a 16:9 picture for a slide: a title, and rates and shares in words, with no impurities.
// It shows the most important splits, as many as can be read from the back of a room.
import type { VNode } from "preact";
import { countOf, formatCount } from "../base/text";
import { Picture, svgText } from "../drawing/chart";
import { growthOf } from "../drawing/growth";
import { inks } from "../drawing/ink";
import { type Direction, type Layout, layOut } from "../drawing/layout";
import { LABEL_SIZE, Label, Legend, layOutLegend } from "../drawing/marks";
import { LINE_HEIGHT, MARK_WIDTH, PADDING, TITLE_SIZE } from "../drawing/node-text";
import { rowCondition } from "../drawing/outline";
import { type NodeText, type Scene, sceneOf } from "../drawing/scene";
import { fitText, round, textWidth } from "../drawing/text";
import { Edge, NodeBox } from "../drawing/tree-parts";
import type { SavedModel } from "../model/format/schema";
import { answerOf, classPhrase, formatMean, rateOf, shareOfRows, sizeName } from "../model/headline";
import { sizeOf } from "../model/nodes";
import { formatShare, valueName } from "../model/words";
import { queryNotes, scoreSentence, sourceName } from "./about";

/** What a picture shows: the model itself, or a member of its ensemble, which `caption` then names. */
export interface Drawn {
  tree: SavedModel;
  /** Of the whole model. */
  title: string;
  caption?: string;
}

const [WIDTH, HEIGHT, MARGIN] = [1280, 720, 40];
const INNER = WIDTH - 2 * MARGIN;
const AREA = { top: 116, height: 544 };
/** How much the panel's boxes are enlarged. At the least, their smallest text is about 10 points on a slide. */
const ZOOM = { least: 1.2, most: 2.2 };
const HEADING_SIZE = { least: 20, most: 32 };
const NOTE_SIZE = 14;
const MOST_SPLITS = 40;
const CONDITION_WIDTH = 260;
const CLASS_WIDTH = 100;

const ink = inks.light;

/** `69% Churn` over `15% of rows`, reached by an edge that says `tenure ≤ 5`. */
function textOf(scene: Scene, id: number): NodeText {
  const node = scene.nodes[id];
  const rate = rateOf(scene, node);
  const fitClass = (name: string): string => fitText(name, CLASS_WIDTH, TITLE_SIZE, true, scene.classes);
  const title = rate
    ? `${formatShare(rate.share)} ${fitClass(classPhrase(scene, rate.index))}`
    : `${valueName(scene)} ${formatMean(node, scene.spread)}`;
  const lines = [
    id === 0
      ? `all ${node.rows === undefined ? "rows" : countOf(node.rows, "row")}`
      : `${formatShare(shareOfRows(scene, node))} of ${sizeName(node)}`,
  ];
  // Among many classes, the one whose rate is given is often not the one predicted.
  if (!node.split && scene.classes.length > 2 && scene.interest !== undefined) {
    lines.push(`predicts ${fitClass(answerOf(scene, node))}`);
  }
  const { name, label } = rowCondition(scene, id, CONDITION_WIDTH);
  const edge = id === 0 ? "" : name + label;
  const indent = !node.split || node.split.manual ? MARK_WIDTH : 0;
  const widths = [indent + textWidth(title, TITLE_SIZE, true), ...lines.map((line) => textWidth(line, LABEL_SIZE))];
  return {
    title,
    lines,
    edge,
    edgeWidth: Math.ceil(textWidth(edge, LABEL_SIZE)),
    width: Math.ceil(Math.max(...widths)) + 2 * PADDING,
    height: 34 + lines.length * LINE_HEIGHT,
  };
}

function zoomOf({ bounds }: Layout): number {
  return Math.min(ZOOM.most, INNER / bounds.width, AREA.height / bounds.height);
}

/** Opens the root, and then each split of `order` that is on show and still fits. */
function fitted(scene: Scene, order: readonly number[], direction: Direction): Layout {
  const open = new Set([0]);
  const laidOut = (): Layout => layOut(scene, direction, (id) => !open.has(id));
  for (const id of order) {
    if (!open.has(scene.parents[id])) continue;
    open.add(id);
    if (zoomOf(laidOut()) < ZOOM.least) open.delete(id);
  }
  return laidOut();
}

function layOutSlide(scene: Scene): Layout {
  const order = growthOf(scene.nodes, sizeOf).order.slice(0, MOST_SPLITS);
  for (const id of [0, ...order.flatMap((split) => scene.nodes[split].children ?? [])]) {
    scene.texts.set(id, textOf(scene, id));
  }
  const [down, right] = [fitted(scene, order, "down"), fitted(scene, order, "right")];
  const isWider = zoomOf(down) < ZOOM.least ? zoomOf(right) > zoomOf(down) : right.placed.length > down.placed.length;
  return isWider ? right : down;
}

/** What the boxes say, and of which rows. */
function subtitleOf(model: SavedModel, scene: Scene): string {
  const { target, interest, classes, isWeighted, isCorrection } = scene;
  const weighted = isWeighted && !scene.nodes[0].rowCounts ? "weighted " : "";
  const per = model.exposure ? ` per ${model.exposure}` : "";
  if (scene.rawScore) return `What this tree adds to the score of each group. ${scene.rawScore.formula}`;
  const measure =
    classes.length === 0
      ? `The ${weighted}${valueName(scene)}${isCorrection || per ? " of" : ""} ${target}${per} in each group`
      : interest === undefined
        ? `The commonest ${target} in each group, with its ${weighted}share`
        : `The ${weighted}share of each group that has ${target} = ${classes[interest]}`;
  const source = sourceName(model);
  return `${measure}, among the training rows${source ? ` of ${source}` : ""}.`;
}

/** The boxes and edges, in the middle of an area as wide as the slide. */
function Splits({ scene, layout, top, height }: { scene: Scene; layout: Layout; top: number; height: number }): VNode {
  const { placed, bounds, direction } = layout;
  const zoom = zoomOf(layout);
  const x = (WIDTH - zoom * bounds.width) / 2 - zoom * bounds.x;
  const y = top + (height - zoom * bounds.height) / 2 - zoom * bounds.y;
  return (
    <g transform={`translate(${round(x)} ${round(y)}) scale(${zoom.toFixed(3)})`}>
      {placed.map((node) => (
        <Edge key={node.id} scene={scene} node={node} detail="full" direction={direction} />
      ))}
      {placed.map((node) => (
        <g key={node.id} class="node" transform={`translate(${round(node.x)} ${round(node.y)})`}>
          <NodeBox scene={scene} node={node} detail="full" />
        </g>
      ))}
    </g>
  );
}

function groupCount(scene: Scene, { placed }: Layout): number {
  return placed.filter(({ id, folded }) => folded || !scene.nodes[id].children).length;
}

function Slide({ model, drawn, title }: { model: SavedModel; drawn: Drawn; title: string }): VNode {
  const scene = sceneOf(drawn.tree);
  const layout = layOutSlide(scene);
  const groups = groupCount(scene, layout);
  const leaves = scene.leafCounts[0];
  const score = scoreSentence(model);
  const note = [
    drawn.caption && `${drawn.caption}.`,
    groups < leaves && `These are the main splits: ${groups} groups, of the tree's ${formatCount(leaves)}.`,
    score && (drawn.caption || groups < leaves ? `The whole model: ${score}` : score),
  ].filter(Boolean);
  const legendZoom = NOTE_SIZE / LABEL_SIZE;
  const hasLegend = layOutLegend(scene.classes, INNER / legendZoom).entries.every((entry) => entry.y === 0);
  const size = Math.max(HEADING_SIZE.least, Math.min(HEADING_SIZE.most, Math.floor(INNER / textWidth(title, 1, true))));
  const subtitle = subtitleOf(model, scene);
  return (
    <Picture width={WIDTH} height={HEIGHT} label={`${title}. ${subtitle}`}>
      <rect width={WIDTH} height={HEIGHT} fill={ink.background} />
      <Label text={title} x={MARGIN} y={56} size={size} bold color={ink.text} maxWidth={INNER} />
      <Label text={subtitle} x={MARGIN} y={82} size={NOTE_SIZE + 2} maxWidth={INNER} />
      <Label text={queryNotes(model).join(" ")} x={MARGIN} y={103} size={NOTE_SIZE + 2} maxWidth={INNER} />
      <Splits scene={scene} layout={layout} {...AREA} />
      {hasLegend && (
        <g transform={`translate(${MARGIN} ${HEIGHT - 64}) scale(${legendZoom.toFixed(3)})`}>
          <Legend classes={scene.classes} x={0} y={0} width={INNER / legendZoom} />
        </g>
      )}
      <Label text={note.join(" ")} x={MARGIN} y={HEIGHT - 24} size={NOTE_SIZE} maxWidth={INNER} />
    </Picture>
  );
}

/** A slide's picture without its headings, for a page that has its own. Undefined if that would be the whole tree. */
export function mainSplits(model: SavedModel, { tree }: Drawn): { svg: string; caption: string } | undefined {
  const scene = sceneOf(tree);
  const layout = layOutSlide(scene);
  const [groups, leaves] = [groupCount(scene, layout), scene.leafCounts[0]];
  if (groups === leaves) return undefined;
  const height = Math.ceil(zoomOf(layout) * layout.bounds.height) + MARGIN;
  const picture = (
    <Picture width={WIDTH} height={height} label="The main splits">
      <Splits scene={scene} layout={layout} top={0} height={height} />
    </Picture>
  );
  const caption = `${subtitleOf(model, scene)} These are ${groups} groups, of the tree's ${formatCount(leaves)}.`;
  return { svg: svgText(picture, ink), caption };
}

export function slideSvg(model: SavedModel, drawn: Drawn, title?: string): string {
  return svgText(<Slide model={model} drawn={drawn} title={title?.trim() || `What predicts ${model.target}`} />, ink);
}
