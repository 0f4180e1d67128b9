// A tree's segments, and any one node's condition, counted on the best rows at hand.
import { namedClass } from "../analysis/decided";
import { figuresWithin, segmentTable } from "../analysis/segments";
import { addGapNeeds, LeafCounter } from "../analysis/tallies";
import { InputError, type Notice } from "../base/errors";
import type { Executor } from "../base/executor";
import { spread, sum } from "../base/numbers";
import { capitalized } from "../base/text";
import { type KnownTable, NodeConditions } from "../export/where";
import { placesOf } from "../export/where/steps";
import { decideNode, decisionOf } from "../model/decisions/decision";
import { classOfInterest, rarestClass } from "../model/decisions/interest";
import {
  type BySet,
  conditionsAt,
  type DescribedSegment,
  recordedTallies,
  rowSetNames,
  rowSetsOf,
  type SegmentTable,
  segmentSentence,
} from "../model/decisions/segments";
import { loadModel } from "../model/format/load";
import type { SavedModel, Tally } from "../model/format/schema";
import { checkNode, isStackTop, memberAt, memberIndex, savedMember } from "../model/members";
import { treesOf } from "../model/model";
import { depthFirst, parentsOf } from "../model/nodes";
import { allRows } from "../model/predict";
import { predictFile, type Visit } from "../predict/file";
import { forSpreadsheet } from "../predict/routes";
import { csvLine, TextCollector } from "../table/csv/write";
import { visitRows } from "../table/rows";
import type { Request, SegmentsRequest, TableRequest } from "./api";
import { noAnswers } from "./fitting";
import { boundModelOf, type CachedModel, headOf, type ModelCache, trainedModelOf } from "./model-cache";
import { outlineOf, selectionOf } from "./saved-form";

/** So many rows are looked at to see whether cells are padded. */
const ROWS_LOOKED_AT = 2000;
/** Conditions grow with the square of a tree's depth. */
const MAX_CONDITION_CHARACTERS = 200_000_000;
/** Of the paths to all the segments in one condition. */
const MAX_STEPS = 20_000;

const STACK_TOP = "A stack's top tree splits on its parts' answers, not on the table's columns.";

type Asked = Omit<SegmentsRequest, "subject">;

export class SegmentQueries {
  private readonly saved: SavedModel;

  constructor(
    private readonly cached: CachedModel,
    private readonly executor: Executor,
    private readonly member?: number,
    private readonly assumed: Notice[] = [],
  ) {
    const outline = outlineOf(cached);
    const isTree = cached.model.predictor.method === "tree";
    const { reading, derived } = outline;
    const tree = isTree ? outline : savedMember(outline, cached.model, member ?? 0).model;
    this.saved = { ...tree, reading, derived, selection: selectionOf(cached) };
  }

  /** A saved model is put into the words of a table that is not its own. */
  static async about(
    models: ModelCache,
    { subject, member, input }: SegmentsRequest,
    executor: Executor,
  ): Promise<SegmentQueries> {
    const cached = await models.of(subject, executor);
    if (!("modelFile" in subject) || !input || cached.trainedOn) return new SegmentQueries(cached, executor, member);
    const { saved, notices } = await models.adapted(subject, input, false, executor);
    const head = headOf(saved);
    const adapted =
      saved === cached.saved ? cached : { ...cached, ...noAnswers(), saved, head, model: loadModel(saved) };
    return new SegmentQueries(adapted, executor, member, notices);
  }

  /** `input` is a table to count too, by the model's filter, weights and exposure. */
  async table({ positive, input }: Asked = {}): Promise<SegmentTable> {
    return (await this.counted(positive, input)).table;
  }

  /** With each segment's rule, and conditions that hold in any table. */
  async described({ positive, input }: Asked): Promise<SegmentTable<DescribedSegment> & { notices: Notice[] }> {
    const { table, notices } = await this.counted(positive, input);
    const conditions = new NodeConditions(this.saved);
    const parents = parentsOf(this.saved.nodes);
    let length = 0;
    const segments = table.segments.map((segment) => {
      const { leaf } = segment;
      const stops = this.saved.nodes[leaf].split !== undefined;
      const [sql, pandas] = [conditions.sql(leaf, stops), conditions.pandas(leaf, stops)];
      length += sql.length + pandas.length;
      if (length > MAX_CONDITION_CHARACTERS) {
        throw new InputError("The segments' conditions are over 200 MB. Train a smaller tree.", {
          settings: ["maxDepth", "maxLeaves"],
        });
      }
      return {
        ...segment,
        rule: conditionsAt(this.saved, leaf, parents, true).join(" and ") || "all rows",
        sql,
        pandas,
      };
    });
    return { ...table, segments, notices };
  }

  async csv({ positive, input }: Asked): Promise<{ text: string; notices: Notice[] }> {
    const { table, notices, known } = await this.counted(positive, input);
    const conditions = new NodeConditions(this.saved, known ?? (await this.knownTable()));
    const parents = parentsOf(this.saved.nodes);
    const sets = rowSetsOf(table);
    const [rate, total] =
      table.positive === undefined ? [table.areMedians ? "median" : "mean", "total"] : ["rate", "positives"];
    const hasValue = table.overall.training.value !== undefined;
    const names = ["rows", "share", rate, `${rate}_low`, `${rate}_high`, "lift", total, `share_of_${total}`];
    if (hasValue) names.push("value");
    const csv = new TextCollector("Train a smaller tree.");
    const figureNames = sets.flatMap((set) => names.map((name) => `${rowSetNames[set].replace(" ", "_")}_${name}`));
    csv.add(csvLine(["leaf", "rule", "prediction", ...figureNames, "sql"]));
    for (const segment of table.segments) {
      const { leaf, prediction } = segment;
      const figures = sets.flatMap((set) => {
        const { rows, share, rate, interval, lift, total, shareOfTotal, value } = segment[set] ?? segment.training;
        return [rows, share, rate, interval?.[0], interval?.[1], lift, total, shareOfTotal, value].slice(
          0,
          names.length,
        );
      });
      const cells = figures.map((figure) => (typeof figure === "number" ? String(Number(figure.toPrecision(12))) : ""));
      const rule = conditionsAt(this.saved, leaf, parents, true).map(forSpreadsheet).join(" and ") || "all rows";
      const sql = conditions.sql(leaf, this.saved.nodes[leaf].split !== undefined);
      csv.add(csvLine([String(leaf), rule, String(prediction), ...cells, sql]));
    }
    return { text: csv.text, notices };
  }

  /** A condition is as short as the model's own table allows. */
  async describeNode({ node, stops, form }: Pick<Request<"describeNode">, "node" | "stops" | "form">): Promise<string> {
    const { cached, saved } = this;
    checkNode(memberAt(cached.model, this.member), node);
    if (isStackTop(cached.model, this.member)) throw new InputError(STACK_TOP);
    if (form !== "sentence") return new NodeConditions(saved, await this.knownTable())[form](node, stops);
    const parents = parentsOf(saved.nodes);
    const conditions = conditionsAt(saved, node, parents, stops);
    const where = cached.head.options?.where;
    const told = (sentence: string): string =>
      where === undefined ? capitalized(sentence) : `Among the rows where ${where}: ${sentence}`;
    if (cached.model.predictor.method !== "tree")
      return told(conditions.length ? `rows where ${conditions.join(" and ")}.` : "all rows.");
    const within = new Set([node]);
    for (let id = node + 1; id < parents.length && !stops; id++) if (within.has(parents[id])) within.add(id);
    const { training, heldOut } = await this.ownTallies();
    const positive = classOfInterest(saved);
    const given = cached.given && this.countOwn();
    const figures = figuresWithin(given ?? heldOut ?? training, (id) => within.has(id), positive);
    const about = { ...saved, positive: saved.classes?.[positive], areMedians: this.hasOnlyMedians() };
    return told(segmentSentence(conditions, figures, about, given ? "row" : heldOut ? "held-out row" : "training row"));
  }

  /** One condition for all the segments that predict the class of interest. */
  async describeActed({ form, positive }: Omit<Request<"describeActed">, "subject">): Promise<string> {
    const { cached, saved } = this;
    this.checkSingleTree();
    if (!saved.classes)
      throw new InputError(`"${saved.target}" is predicted as a number, so there is no class to act on.`);
    const [label, decision] = [namedClass(cached.model, { positive }) ?? classOfInterest(saved), decisionOf(saved)];
    const places = placesOf(saved.nodes, (node) => decideNode(saved.nodes[node], decision) === label);
    const parents = parentsOf(saved.nodes);
    let steps = 0;
    for (const { node } of places) for (let id = node; id > 0; id = parents[id]) steps++;
    if (steps > MAX_STEPS) {
      throw new InputError("The segments to act on are too many for one condition. Export the tree as SQL.", {
        settings: ["maxDepth", "maxLeaves"],
      });
    }
    const conditions = new NodeConditions(saved, await this.knownTable());
    return form === "sql" ? conditions.sqlOfAny(places) : conditions.pandasOfAny(places);
  }

  private checkSingleTree(): void {
    if (this.cached.model.predictor.method === "tree") return;
    throw new InputError("An ensemble has many trees, and so no one list of segments. Train a single tree.", {
      settings: ["ensemble"],
    });
  }

  private checkMember(hasTable: boolean): void {
    const { model } = this.cached;
    if (!hasTable) this.checkSingleTree();
    if (this.member === undefined && treesOf(model.predictor).length > 1) {
      throw new InputError("An ensemble has many trees, and so no one list of segments. Choose one of them.", {
        settings: ["tree"],
      });
    }
    if (isStackTop(model, this.member)) throw new InputError(STACK_TOP);
  }

  /** The class that a boosted tree adds to, if each has its own trees; or else the rarest in the table. */
  private classOfMember(tallies: Tally[]): number {
    const { predictor, classes } = this.cached.model;
    const perRound = "trees" in predictor ? (predictor.initial?.length ?? 1) : 1;
    if (perRound > 1) return memberIndex(this.cached.model, this.member) % perRound;
    const counts = classes.map((_, label) => sum(tallies.map(({ counts = [] }) => counts[label])));
    return counts.some(Boolean) ? rarestClass(counts) : classes.length - 1;
  }

  private hasOnlyMedians(): true | undefined {
    return (!this.cached.trainedOn && this.saved.options?.criterion === "mae") || undefined;
  }

  private async counted(
    named: string | undefined,
    input: TableRequest | undefined,
  ): Promise<{ table: SegmentTable; notices: Notice[]; known?: KnownTable }> {
    const { cached, saved } = this;
    const isTree = cached.model.predictor.method === "tree";
    if (!isTree) this.checkMember(input !== undefined || cached.given !== undefined);
    const isOther = input && input.source.id !== cached.trainedOn?.cachedTable.source.id;
    const other = input && isOther ? await this.countFile(input) : undefined;
    const onTable = other?.tallies ?? (input || cached.given ? this.countOwn() : undefined);
    // A member learned from a draw of the rows, or from residuals, so only the table's rows have the model's rates.
    const tallies = { ...(isTree ? await this.ownTallies() : { training: [] }), table: onTable };
    const { classes } = cached.head;
    const usual = isTree || !classes ? undefined : this.classOfMember(onTable ?? []);
    const positive = namedClass(cached.model, { positive: named }) ?? usual;
    const areMedians = tallies.training.length > 0 ? this.hasOnlyMedians() : undefined;
    const table = { ...segmentTable({ ...saved, classes }, tallies, positive), areMedians };
    return { table, notices: [...this.assumed, ...(other?.notices ?? [])], known: other?.known };
  }

  private ownTallies(): Promise<BySet<Tally[]>> {
    const { cached, saved, executor } = this;
    return cached.answers.get(["tallies"], executor, () => ({
      training: cached.trainedOn
        ? this.countOwn(trainedModelOf(cached, executor).trainingRows)
        : recordedTallies(saved),
      heldOut: saved.heldOut,
    }));
  }

  private countOwn(rows?: Int32Array): Tally[] {
    const bound = boundModelOf(this.cached, this.executor);
    const counter = new LeafCounter(memberAt(bound.model, this.member).tree);
    const all = this.cached.given ? bound.rows : allRows(bound.table.rowCount);
    counter.add(bound, rows ?? all, this.executor.checkCancelled);
    return counter.tallies(depthFirst(this.saved.nodes));
  }

  private async countFile(input: TableRequest): Promise<{ tallies: Tally[]; notices: Notice[]; known: KnownTable }> {
    const { cached, executor } = this;
    const isTree = cached.model.predictor.method === "tree";
    const saved = isTree ? this.saved : { ...outlineOf(cached), selection: this.saved.selection };
    const model = isTree ? loadModel(saved) : cached.model;
    const { tree } = memberAt(model, this.member);
    const [counter, needs] = [new LeafCounter(tree), new Int32Array(tree.size)];
    const visit: Visit = (data, { selected }) => {
      counter.add(selected, selected.passed);
      addGapNeeds(needs, tree, data.inputs, data.targets.length, executor.checkCancelled);
    };
    const { notices } = await predictFile(saved, { input, visit, asTrained: true }, executor, model);
    const known = { gapNeeds: this.bySavedNode(needs), isClean: () => false };
    return { tallies: counter.tallies(depthFirst(this.saved.nodes)), notices, known };
  }

  private bySavedNode(values: Int32Array): Int32Array {
    const moved = new Int32Array(values.length);
    for (const [at, id] of depthFirst(this.saved.nodes).entries()) moved[id] = values[at];
    return moved;
  }

  private async knownTable(): Promise<KnownTable | undefined> {
    const { cached, executor, member } = this;
    if (!cached.trainedOn) return undefined;
    return cached.answers.get(["known table", member ?? 0], executor, async () => {
      const { table, data, model } = trainedModelOf(cached, executor);
      const { tree } = memberAt(model, member);
      const needs = addGapNeeds(new Int32Array(tree.size), tree, data.inputs, table.rowCount, executor.checkCancelled);
      const unclean = new Set(
        table.columns.flatMap(({ name, type, missing }) => (type !== "category" && missing ? name : [])),
      );
      await visitRows(table, Int32Array.from(spread(allRows(table.rowCount), ROWS_LOOKED_AT)), (cells) => {
        for (const [at, cell] of cells.entries()) if (cell !== cell.trim()) unclean.add(table.columns[at]?.name);
      });
      return { gapNeeds: this.bySavedNode(needs), isClean: (column: string) => !unclean.has(column) };
    });
  }
}
