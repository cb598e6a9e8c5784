import { fieldTexts, placeIn } from "../../dsl/resolve/field_texts.ts";
import { warnOfMisspeltColumns } from "../../dsl/resolve/misspelt_columns.ts";
import type { Problems } from "../../dsl/source/located.ts";
import { nullComparisonIn, remembering } from "../../dsl/sql/text.ts";
import type { Project } from "../../project/load.ts";
import { command, type Given } from "../arguments.ts";
import { checkSizes, openProject, printSummary, PROJECT_OPTIONS } from "../project.ts";

const OPTIONS = {
  "include-tests": { help: "Validate the tests. Without it they are held back." },
  ...PROJECT_OPTIONS,
} as const;

export default command({ options: OPTIONS, execute });

async function execute(options: Given<typeof OPTIONS>): Promise<number> {
  const check = (project: Project, problems: Problems): Promise<void> => {
    checkSizes(project, problems);
    return readSql(project, problems);
  };
  printSummary(await openProject(options, options["include-tests"] ?? false, check), "validated");
  return 0;
}

/** These are warnings, since Databricks knows more syntax and more columns than we do. */
async function readSql({ flowgroups }: Project, problems: Problems): Promise<void> {
  warnOfMisspeltColumns(flowgroups, problems);
  const fields = fieldTexts(flowgroups, "sql");
  if (fields.length === 0) return;
  const { syntaxProblem } = await import("../../runner/spark_sql/syntax.ts");
  const parse = remembering(syntaxProblem);
  for (const field of fields) {
    const comparison = nullComparisonIn(field.text);
    if (comparison !== undefined) {
      problems.warn(
        placeIn(field, comparison),
        "This is never true. Write IS NULL or IS NOT NULL.",
      );
    }
    const problem = parse(field.text, field.path[0] === "sql" ? "query" : "condition");
    if (!problem) continue;
    const message = `Spark cannot parse this SQL. ${problem.message.replace(/\.?$/, ".")}`;
    problems.warn(placeIn(field, problem.offset), message);
  }
}
