// One HTML page with a model's tree, scores, importances and assumptions. It has no script and loads nothing.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Notice } from "../base/errors";
import { capitalized, countOf, formatCount, listSome } from "../base/text";
import { treeSvg } from "../drawing/tree-svg";
import { formulasFor, ownInputs } from "../expression/formulas";
import type { SegmentTable } from "../model/decisions/segments";
import type { SavedModel, Scores } from "../model/format/schema";
import { formatScore, metricOf, metrics, usualMetric } from "../model/metrics";
import { type Metric, type OptionName, optionSpecs } from "../model/options";
import { originSentence, roundedBy } from "../model/origin";
import { evaluationName, formatMeasure, formatPercent } from "../model/words";
import { queryNotes, scoreSentence, sourceName } from "./about";
import { quote } from "./names";
import { Curves, Segments } from "./report-segments";
import { reportStyle } from "./report-style";
import { type Drawn, mainSplits } from "./slide";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function shown(value: number | null | undefined, format: (value: number) => string): string {
  return value === null || value === undefined ? "–" : format(value);
}

interface TableProps {
  caption?: string;
  head: string[];
  /** The first cell of each names its row. */
  rows: ComponentChildren[][];
  isText?: boolean;
}

function Table({ caption, head, rows, isText }: TableProps): VNode {
  return (
    <section class="scrolls" tabIndex={0} aria-label={caption ?? head.join(", ")}>
      <table class={isText ? undefined : "numbers"}>
        {caption && <caption>{caption}</caption>}
        <thead>
          <tr>
            {head.map((name, at) => (
              <th key={at} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function ScoreTables({ model }: { model: SavedModel }): VNode | null {
  const { training, evaluation, classes = [] } = model;
  const metric = metricOf(model);
  const sets: [string, Scores][] = [];
  if (evaluation) sets.push([capitalized(evaluationName(evaluation)), evaluation], ["Baseline", evaluation.baseline]);
  if (training) sets.push(["Training rows", training]);
  if (sets.length === 0) return null;
  const [name, main] = sets[0];
  const rows = [...new Set([metric, ...(Object.keys(metrics) as Metric[])])]
    .filter((each) => main[metrics[each].field] !== undefined)
    .map((each) => [
      capitalized(metrics[each].name),
      ...sets.map(([, scores]) => shown(scores[metrics[each].field], (score) => formatScore(each, score))),
    ]);
  rows.push(["Rows", ...sets.map(([, scores]) => formatCount(scores.rows))]);
  const byClass = main.confusion?.map((counts, actual) => [
    classes[actual],
    ...counts.map((count, predicted) => (predicted === actual ? <b>{formatCount(count)}</b> : formatCount(count))),
    shown(main.precision?.[actual], formatPercent),
    shown(main.recall?.[actual], formatPercent),
  ]);
  const guess = classes.length > 0 ? "the commonest class" : "the mean";
  return (
    <>
      <h2>Scores</h2>
      <Table head={["Measure", ...sets.map(([label]) => label)]} rows={rows} />
      <p class="note">
        {evaluation
          ? `The first scores are on rows that the model did not learn from; the standard error of that ${metrics[metric].name} is ` +
            `${formatScore(metric, evaluation.metricError ?? evaluation.standardError)}. The baseline always predicts ${guess}.`
          : "The model was scored only on the rows it learned from, which flatters it."}
        {evaluation?.excludesEdits && " The held-out scores are those of the tree before it was edited by hand."}
      </p>
      {byClass && (
        <Table
          caption={`${name}: each class, by what was predicted for it`}
          head={["Actual", ...classes, "Precision", "Recall"]}
          rows={byClass}
        />
      )}
    </>
  );
}

function Importances({ model }: { model: SavedModel }): VNode | null {
  const { importances, evaluation } = model;
  const shuffled = new Map(Object.entries(evaluation?.metricImportances ?? evaluation?.permutationImportances ?? {}));
  const { name, isLoss } = metrics[evaluation?.metricImportances ? metricOf(model) : usualMetric(model.task)];
  const harm = `${capitalized(name)} ${isLoss ? "added" : "lost"} if shuffled`;
  const ranked = Object.entries(importances ?? {})
    .filter(([column, share]) => share > 0 || shuffled.get(column))
    .sort(([, a], [, b]) => b - a);
  if (ranked.length === 0) return null;
  const rows = ranked.map(([column, share]) => [
    column,
    <>
      {formatPercent(share)}
      <span class="bar">
        <span style={{ width: `${(share * 100).toFixed(1)}%` }} />
      </span>
    </>,
    ...(shuffled.size > 0 ? [shown(shuffled.get(column), formatMeasure)] : []),
  ]);
  const unused = Object.keys(importances ?? {}).length - ranked.length;
  return (
    <>
      <h2>Importances</h2>
      <Table head={["Column", "Share of the gain", ...(shuffled.size > 0 ? [harm] : [])]} rows={rows} />
      {unused > 0 && <p class="note">{countOf(unused, "other column")} gained nothing.</p>}
    </>
  );
}

function Messages({ messages, level }: { messages: string[]; level: Notice["level"] }): VNode | null {
  if (messages.length === 0) return null;
  return (
    <ul class={level}>
      {messages.map((message, at) => (
        <li key={at}>{message}</li>
      ))}
    </ul>
  );
}

/** What the model itself records of how its table was read, which is known even without the table. */
function readingMessages(model: SavedModel): string[] {
  const { target, columns, derived, reading = {}, precision, origin } = model;
  const { sheet, delimiter, quote: quoting, headerLine, headerRows = 1, lastLine, sample } = reading;
  const used = new Set([target, ...columns.map(({ name }) => name)]);
  for (const { name } of ownInputs(
    formulasFor(
      derived,
      columns.map((column) => column.name),
    ),
  ))
    used.add(name);
  const others = reading.columns?.filter(({ name }) => !used.has(name)).map(({ name }) => quote(name)) ?? [];
  const header =
    headerLine && headerRows
      ? `the header is ${headerRows > 1 ? `${headerRows} rows from ` : ""}line ${headerLine}`
      : "there is no header";
  return [
    origin && originSentence(origin),
    sheet && `The table is on the sheet ${quote(sheet)}, and ${header}.`,
    delimiter && !sheet && `Cells are separated by ${delimiter === "\t" ? "tabs" : quote(delimiter)}, and ${header}.`,
    quoting === "single" && "Single quotes enclose cells.",
    quoting === "none" && "Quotes are ordinary text.",
    lastLine && `Nothing below line ${lastLine} was read.`,
    sample && `Only a sample of ${countOf(sample.rows, "row")} was read.`,
    others.length > 0 && `Not used as features: ${listSome(others, 30)}.`,
    precision && `Every input is rounded to ${precision}, as ${roundedBy(model)} does.`,
  ].filter((message) => typeof message === "string");
}

function Method({ model }: { model: SavedModel }): VNode {
  const { columns, reading, pruning, edits } = model;
  const choices = new Map(reading?.columns?.map((column) => [column.name, column]));
  const columnRows = columns.map(({ name, type }) => {
    const { decimal, dateOrder, missingMarkers = [] } = choices.get(name) ?? {};
    const spelling = [
      decimal === "," && "decimal comma",
      dateOrder && { dmy: "day first", mdy: "month first", ymd: "year first" }[dateOrder],
      missingMarkers.length > 0 && `missing as ${missingMarkers.map(quote).join(", ")}`,
    ];
    return [name, [type, ...spelling].filter(Boolean).join("; ")];
  });
  const options = { ...model.options };
  // These are filled in even where they have no effect.
  if (options.prune !== "pessimistic") delete options.confidence;
  if (options.missing !== "surrogate") delete options.surrogates;
  const settings = (Object.keys(optionSpecs) as OptionName[]).flatMap((name) => {
    const value = [options[name] ?? []].flat().join(", ");
    return value ? [[optionSpecs[name].label as string, value]] : [];
  });
  if (pruning) settings.push(["Leaves before pruning", formatCount(pruning.grownLeaves)]);
  if (edits?.length) settings.push(["Edits by hand", formatCount(edits.length)]);
  return (
    <div class="pair">
      <Table head={["Column", "Read as"]} rows={columnRows} isText />
      {settings.length > 0 && <Table head={["Option", "Value"]} rows={settings} isText />}
    </div>
  );
}

/** A large tree cannot be read at the page's width. An ensemble's member does not speak for the model. */
function MainSplits({ model, drawn }: { model: SavedModel; drawn: Drawn }): VNode | null {
  const picture = !model.ensemble && mainSplits(model, drawn);
  if (!picture) return null;
  return (
    <>
      <h2>Main splits</h2>
      <p class="note">{picture.caption}</p>
      <div class="main-splits" dangerouslySetInnerHTML={{ __html: picture.svg }} />
    </>
  );
}

export function reportHtml(model: SavedModel, drawn: Drawn, notices: Notice[], segments?: SegmentTable): string {
  const { tree, title: kind, caption } = drawn;
  const title = `What predicts ${model.target}`;
  const source = [model.training && countOf(model.training.rows, "row"), sourceName(model)].filter(Boolean);
  const messagesAt = (level: Notice["level"]): string[] =>
    notices.filter((notice) => notice.level === level).map(({ message }) => message);
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        {/* Without an icon, a browser asks for one. */}
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: reportStyle }} />
      </head>
      <body>
        <main>
          <h1>{title}</h1>
          <p class="note">
            {kind}
            {source.length > 0 && `, trained on ${source.join(" of ")}`}. {scoreSentence(model)}
          </p>
          <Messages level="info" messages={queryNotes(model)} />
          <Messages level="warning" messages={messagesAt("warning")} />
          <MainSplits model={model} drawn={drawn} />
          <h2>{caption ?? "Tree"}</h2>
          <input type="checkbox" id="full-size" /> <label for="full-size">Show at full size</label>
          <section
            class="scrolls tree"
            tabIndex={0}
            aria-label="Tree"
            dangerouslySetInnerHTML={{ __html: treeSvg(tree) }}
          />
          <Importances model={model} />
          {segments && <Segments model={model} table={segments} />}
          <ScoreTables model={model} />
          <Curves model={model} />
          <h2>Assumptions</h2>
          <Messages level="info" messages={[...readingMessages(model), ...messagesAt("info")]} />
          <Method model={model} />
        </main>
        <footer class="note">Exported from Decision Tree Explorer. This page holds none of the table's rows.</footer>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
