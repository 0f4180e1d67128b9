// One tree in SQL: a CASE for the rows that take one way down, and a sum over the leaves for those shared out.
import type { Decision } from "../../model/decisions/decision";
import type { SavedNode } from "../../model/format/schema";
import { countLeaves, treeDepth } from "../../model/nodes";
import { sharesRows, support } from "../about";
import { branchesOf, classOf, outputsOf, stepsOf } from "../branches";
import { type Line, spellingOf } from "../lines";
import type { Conditions } from "./conditions";
import { nested, type Sql, sql, stacked } from "./expression";
import { MAX_TERMS, type SqlQuery } from "./query";

/** Before version 3.46, SQLite's parser has a stack of 100, and each CASE within a CASE takes six of it. */
const MAX_NESTING = 7;
const LINE_WIDTH = 100;

type ResultOf = (node: SavedNode, id: number) => string;

/** The position of the largest of some columns picks a result, the earliest on a tie. */
export function whereLargest(values: readonly Sql[], results: readonly (Sql | string)[]): Sql {
  if (values.length === 1) return sql`${results[0]}`;
  const after = values.reduce((most, value) => Math.max(most, value.after), 0);
  const names = values.map(({ lines }) => lines[0].text);
  const cases = names.slice(0, -1).map((name, at) => {
    const isLargest = names.slice(at + 1).map((other) => `${name} >= ${other}`);
    return sql`WHEN ${isLargest.join(" AND ")} THEN ${results[at]}`;
  });
  return { ...stacked(["CASE", nested(stacked([...cases, sql`ELSE ${results[values.length - 1]}`])), "END"]), after };
}

/** The result that goes with the class predicted from some columns of shares. */
export function whereDecided(
  shares: readonly Sql[],
  results: readonly string[],
  query: SqlQuery,
  decision?: Decision,
): Sql {
  if (!decision) return whereLargest(shares, results);
  const { positive, cutoff } = decision;
  const others = whereLargest(shares.toSpliced(positive, 1), results.toSpliced(positive, 1));
  const cases = [
    sql`WHEN ${shares[positive]} >= ${query.double(cutoff)} THEN ${results[positive]}`,
    sql`ELSE ${others}`,
  ];
  return stacked(["CASE", nested(stacked(cases)), "END"]);
}

export class SqlTree {
  private readonly isShared: boolean;
  private pieces?: { node: SavedNode; part: Sql }[];
  private mixedShares?: Sql[];

  /** `name` starts the names of its working columns. A tree that stands alone is written in full, with notes. */
  constructor(
    private readonly nodes: readonly SavedNode[],
    private readonly conditions: Conditions,
    private readonly query: SqlQuery,
    private readonly name: string,
    private readonly isAlone: boolean = false,
    private readonly decision?: Decision,
  ) {
    this.isShared = sharesRows(nodes);
  }

  /** One class's share, or with 0 the number predicted. */
  output(at: number): Sql {
    const direct = this.cases((node) => this.query.dialect.real(outputsOf(node)[at]));
    return this.isShared ? stacked(["COALESCE(", nested(stacked([direct, this.mixed(at)], ",")), ")"]) : direct;
  }

  /** The number of the node at which a row ends. */
  leaf(): Sql {
    return this.cases((_, id) => String(id));
  }

  /** The result that goes with the class predicted. */
  byClass(results: readonly string[], classes: readonly string[]): Sql {
    const direct = this.cases((node) => results[classOf(node, this.decision)]);
    if (!this.isShared) return direct;
    const { query, name } = this;
    const known = this.isAlone ? query.define("unshared prediction", direct) : direct;
    this.mixedShares ??= classes.map((label, at) => {
      const mixed = this.mixed(at);
      const needed = this.isAlone ? stacked([sql`CASE WHEN ${known} IS NULL THEN`, nested(mixed), "END"]) : mixed;
      return query.define(`${name} share ${label}`, needed);
    });
    return stacked([
      "COALESCE(",
      nested(stacked([known, whereDecided(this.mixedShares, results, query, this.decision)], ",")),
      ")",
    ]);
  }

  /** NULL for a row that is shared out. Blocks past `MAX_NESTING` are not nested, but joined by AND. */
  private cases(resultOf: ResultOf): Sql {
    const { nodes, conditions, isAlone } = this;
    const settled = isAlone ? [] : this.settledResults(resultOf);
    const lines: Line[] = [];
    const unnested: string[] = [];
    // The keyword that the next answer or CASE follows.
    let keyword = "";
    for (const step of stepsOf(nodes, conditions.inputs, (id) => settled[id] !== undefined)) {
      const { node } = step;
      const level = 2 * Math.min(step.depth, MAX_NESTING);
      const when = (...also: string[]): string => `WHEN ${[...unnested, ...also].join(" AND ")}`;
      if (step.kind === "split") {
        if (keyword !== "ELSE ") lines.push({ text: `${keyword}CASE`, depth: level, node });
        keyword = "ELSE ";
        const [first] = step.branches;
        if (typeof first.otherwise !== "number") continue;
        const note = isAlone ? "shared out among the branches" : undefined;
        lines.push({ text: `${when(conditions.isUnplaced(first))} THEN NULL`, depth: level + 1, note, node });
      } else if (step.kind === "open") {
        const takes = conditions.takes(step.branch);
        const condition = typeof takes === "string" ? takes : `COALESCE(${takes.join(", ")})`;
        if (step.depth >= MAX_NESTING) {
          unnested.push(condition);
          continue;
        }
        const isLong = typeof takes !== "string" && 2 * level + condition.length > LINE_WIDTH;
        const written = isLong
          ? stacked(["WHEN COALESCE(", nested(stacked(takes, ",")), ")"])
          : sql`${when(condition)}`;
        for (const { text, depth = 0 } of written.lines) lines.push({ text, depth: level + 1 + depth, node });
        keyword = "THEN ";
      } else if (step.kind === "close") {
        if (step.depth >= MAX_NESTING) unnested.pop();
        else if (!step.isEnd) lines.push({ text: "END", depth: level + 2, node: step.branch.node });
      } else if (step.kind === "answer") {
        const lead = unnested.length > 0 ? `${when()} THEN ` : keyword;
        const note = !isAlone ? undefined : step.stops ? "any other level" : support(nodes[node], this.decision);
        const text = lead + (settled[node] ?? resultOf(nodes[node], node));
        // Only a tree that stands alone needs a line for each node, which is how the editor tells them apart.
        if (lead === "THEN " && !isAlone) lines[lines.length - 1].text += ` ${text}`;
        else lines.push({ text, depth: lead === "THEN " || lead === "" ? level : level + 1, note, node });
        if (keyword) keyword = "ELSE ";
      }
    }
    if (keyword) lines.push({ text: "END", node: 0 });
    return { lines: isAlone ? lines : spellingOf(nodes, lines), after: conditions.after };
  }

  /** The result of each node below which every row gets the same one. */
  private settledResults(resultOf: ResultOf): (string | undefined)[] {
    const settled: (string | undefined)[] = new Array(this.nodes.length);
    for (let id = this.nodes.length - 1; id >= 0; id--) {
      const node = this.nodes[id];
      const { children, split } = node;
      const result = !children || split?.multiway ? resultOf(node, id) : settled[children[0]];
      const isSettled = !children || (!this.isShared && children.every((child) => settled[child] === result));
      if (isSettled) settled[id] = result;
    }
    return settled;
  }

  /** One output of a shared row: over the nodes where a piece can end, its part of the row times that node's output. */
  private mixed(at: number): Sql {
    this.pieces ??= this.findPieces();
    const terms = this.pieces.flatMap(({ node, part }) => {
      const output = outputsOf(node)[at];
      return output === 0 ? [] : stacked([part, nested(`* ${this.query.dialect.real(output)}`)]);
    });
    return this.query.sum(`${this.name} share`, terms);
  }

  /** A part is the product of the portions on its way. A long product that many leaves share becomes a column. */
  private findPieces(): { node: SavedNode; part: Sql }[] {
    const { nodes, conditions, query, isAlone } = this;
    const leaves = new Int32Array(nodes.length);
    for (let id = nodes.length - 1; id >= 0; id--) {
      leaves[id] = nodes[id].children?.reduce((count, child) => count + leaves[child], 0) ?? 1;
    }
    // Few enough columns and steps for any tree, and none for the short ways of an ensemble's many.
    const longProduct = Math.max(isAlone ? 4 : 40, treeDepth(nodes) / 32);
    const manyLeaves = Math.max(4, countLeaves(nodes) / 64);
    const pieces: { node: SavedNode; part: Sql }[] = [];
    const pending = [{ id: 0, stops: false, part: { ...sql`${query.double(1)}`, after: conditions.after } }];
    for (let piece = pending.pop(); piece; piece = pending.pop()) {
      const { id, stops } = piece;
      if (stops || !nodes[id].children) {
        pieces.push({ node: nodes[id], part: piece.part });
        continue;
      }
      const factors = piece.part.lines.length - 1;
      const isWorthAColumn = factors >= MAX_TERMS || (factors >= longProduct && leaves[id] >= manyLeaves);
      const part = isWorthAColumn ? query.define(`${this.name} part at node ${id}`, piece.part) : piece.part;
      for (const branch of branchesOf(nodes, id, conditions.inputs).reverse()) {
        const further = stacked([part, nested(`* ${conditions.portion(branch)}`)]);
        pending.push({ id: branch.node, stops: branch.stops ?? false, part: further });
      }
    }
    return pieces;
  }
}
