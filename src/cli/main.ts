// dtree: arguments in, text or JSON out. Exits with 1 for bad input and 2 for a wrong call.
import { join } from "node:path";
import { Command, CommanderError, Option } from "commander";
import { platform } from "#platform";
import { version } from "../../package.json";
import { toFailure } from "../base/errors";
import { exportFormats, scikitLearnSnippet, sqlDialects } from "../engine/api";
import { localEngine } from "../engine/local";
import { check, diff } from "./check";
import { type Action, compare, exportTo, type Flags, predict, splits, train } from "./commands";
import { explain, summarise } from "./explain";
import { wholeFrom, withReadingFlags, withTrainingFlags } from "./flags";
import { inspect } from "./inspect";
import { segments } from "./segments";
import { flagsFor, tell, tellPlace, write } from "./terminal";

const MAX_THREADS = 64;
const TARGET = "The table's column that the model predicts. Its labels name classes that are only numbered.";
const TIMINGS = "End standard error with the milliseconds taken, as JSON.";

const program = new Command("dtree")
  .description("Train decision trees on CSV, Parquet, Excel and JSON Lines files, explain them, and put them to use.")
  .version(version)
  .showHelpAfterError("Add --help to see what it takes.")
  .exitOverride();

function command(usage: string, description: string, action: Action): Command {
  const added = program.command(usage).description(description);
  return added.action(async () => {
    const flags = added.opts<Flags>();
    const threads = Math.min(MAX_THREADS, flags.threads ?? platform.cores());
    const engine = localEngine({ workerFile: join(__dirname, "worker.js"), threads, isOneOff: true });
    await action(engine, added.args, flags).finally(() => engine.dispose());
  });
}

withTrainingFlags(
  command("train <file>", "Train a tree or an ensemble, and score it.", train)
    .option("--json", "Print the model as JSON.")
    .option("--out <file>", "Save the model, as NAME.tree.json.")
    .option("--timings", TIMINGS),
);
withTrainingFlags(
  command("splits <file>", "List each column's best split, best first.", splits)
    .option("--json", "Print the splits as JSON.")
    .option("--timings", TIMINGS),
);
withTrainingFlags(
  command("compare <file>", "Score every kind of model on the same folds.", compare)
    .option("--json", "Print the comparison as JSON.")
    .option("--timings", TIMINGS),
);
withReadingFlags(
  command("predict <model> <file>", "Apply a saved model to a table, and print it with the predictions.", predict)
    .option("--target <column>", TARGET)
    .option("--json", "Print only the predictions and probabilities, as JSON.")
    .option("--out <file>", "Write the table with its predictions to this file."),
);
withReadingFlags(
  command(
    "segments <model> [file]",
    "List a saved tree's leaves by their rate, counted on a table if one is given.",
    segments,
  )
    .option("--target <column>", TARGET)
    .option("--tree <number>", "Which of an ensemble's trees to count the table on.", wholeFrom(1))
    .option("--positive <class>", "The class that the rates are of. Default: the model's class of interest.")
    .option("--json", "Print the segments as JSON, with their conditions in SQL and pandas.")
    .option("--out <file>", "Write the segments to this file, as CSV.")
    .addOption(
      new Option("--condition <language>", "Print only one condition, for all the segments that predict the class.")
        .choices(["sql", "pandas"])
        .conflicts(["json", "out"]),
    ),
);
withReadingFlags(
  command("inspect <model> <file>", "Give a saved model's nodes and cuts their impurity and gain on a table.", inspect)
    .option("--target <column>", TARGET)
    .option("--tree <number>", "Which of an ensemble's trees to list. Default: 1.", wholeFrom(1))
    .option("--json", "Print the nodes and columns as JSON."),
);
withReadingFlags(
  command("explain <model> <file>", "Say how much each column moves a saved model's answers on a table.", explain)
    .option("--line <number>", "Explain the row on this line of the table.", wholeFrom(1))
    .addOption(new Option("--column <name>", "Print this column's partial dependence.").conflicts("line"))
    .option(
      "--class <label>",
      "The class to explain. Default: the class of interest, or a row's predicted one of many.",
    )
    .option("--target <column>", TARGET)
    .option("--json", "Print JSON: without --line or --column, the SHAP values of every row."),
);
withReadingFlags(
  command("summarise <model> <file>", "Fit one small tree to a saved model's answers on a table.", summarise)
    .alias("summarize")
    .option("--max-leaves <count>", "The most leaves that the tree may have. Default: 12.", wholeFrom(2))
    .option("--target <column>", TARGET)
    .option("--json", "Print the tree as JSON.")
    .option("--out <file>", "Save the tree, as NAME.tree.json."),
);
withReadingFlags(
  command("check <model> <file>", "Say whether a saved model still holds on another table.", check)
    .option("--target <column>", TARGET)
    .option("--json", "Print the findings as JSON."),
);
withReadingFlags(
  command("diff <model> [newer]", "Compare two saved models, or one with its last commit.", diff)
    .option("--commit <name>", "With one model: the commit to compare it with. Default: HEAD.")
    .option("--table <file>", "The table to compare their answers on. Default: the newer model's own.")
    .option("--json", "Print the changes as JSON."),
);
command("export <model>", "Print a saved model as code, rules, a picture or a report.", exportTo)
  .addOption(new Option("--to <format>", "What to make.").choices([...exportFormats, "png"]).makeOptionMandatory())
  .option("--out <file>", "Write it to this file.")
  .addOption(
    new Option("--dialect <name>", "For SQL. The standard one runs on SQLite and PostgreSQL.").choices(sqlDialects),
  )
  .option("--table <name>", "The table that the SQL selects from. Default: data.")
  .option("--details", "Code and SQL also give each class's probability, and a single tree's leaf.")
  .option("--plain", "Code, SQL and rules without surrogates: a missing value takes one fixed branch.")
  .option("--slide", "An SVG or PNG for a slide: the main splits, with rates and shares in words.")
  .option("--title <text>", "The slide's title.")
  .option("--tree <number>", "Which of an ensemble's trees to draw. Default: 1.", wholeFrom(1));
command("scikit-learn", "Print save_tree.py, which saves a scikit-learn model as a .tree.json.", () =>
  write(scikitLearnSnippet),
);

platform.cleanUpOnInterrupt();

// A reader such as `head` has had enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") tell(`error: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

program.parseAsync().catch((error: unknown) => {
  // Commander has printed its own message.
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const failure = toFailure(error);
  tell(`error: ${failure.message}${flagsFor(failure)}`);
  if (failure.place) tellPlace(failure.place);
  process.exitCode = failure.kind === "usage" ? 2 : 1;
});
