import { join, resolve } from "node:path";
import { DefinitionError, plural } from "../../dsl/source/diagnostic.ts";
import { entriesIn } from "../../project/files.ts";
import type { Finding, Import } from "../../project/importers/findings.ts";
import { projectFiles, SUBSTITUTIONS } from "../../project/importers/project_files.ts";
import { syntaxProblem } from "../../runner/spark_sql/syntax.ts";
import { command, type Given, UsageError } from "../arguments.ts";
import { createFiles } from "../new_files.ts";
import { colored, printable } from "../terminal.ts";

const OPTIONS = {
  project: { value: "DIR", help: "Where to write. Default: the working folder." },
  format: { choices: ["text", "json"], help: "How to report each test of the source." },
  strict: { help: "Exit 1 if a test is skipped." },
} as const;

export default command({ operands: ["dbt|odcs", "SOURCE…"], options: OPTIONS, execute });

async function execute(
  { project = ".", format, strict }: Given<typeof OPTIONS>,
  kind: string,
  ...sources: string[]
): Promise<number> {
  const source = await read(kind, sources);
  const findings = source.findings.map(withSyntaxNote);
  const notes = source.notes.map(printable);
  // Tokens would have to be added to each environment's file, and those are the user's.
  const usesTokens = entriesIn(join(project, "substitutions")).length === 0;
  const files = projectFiles({ ...source, findings }, usesTokens);
  if (files.length === 0) throw new DefinitionError(`${sources.join(", ")} holds no test.`);
  createFiles(project, files, () => {});

  notes.push(`Wrote ${plural(files.length, "file")} to ${resolve(project)}.`);
  if (!usesTokens) notes.push("It has environments already, so table names are written out.");
  if (files.some(({ path }) => path === SUBSTITUTIONS)) {
    notes.push(`Before you deploy, set the catalogs and schemas in ${SUBSTITUTIONS}.`);
  }
  if (format === "json") {
    const tests = findings.map(({ name, status, place, reason = null }) => (
      { name, status, place, reason }
    ));
    console.log(JSON.stringify({ tests }, null, 2));
    console.error(notes.join("\n"));
  } else console.log([...summary(findings), ...notes].join("\n"));
  return strict && findings.some(({ status }) => status === "skipped") ? 1 : 0;
}

async function read(kind: string, sources: string[]): Promise<Import> {
  if (kind === "odcs") {
    return (await import("../../project/importers/odcs/import.ts")).importOdcs(sources);
  }
  if (kind !== "dbt") throw new UsageError('Write "import dbt SOURCE" or "import odcs FILE…".');
  if (sources.length > 1) throw new UsageError("Name one dbt project or manifest.");
  return (await import("../../project/importers/dbt/import.ts")).importDbt(sources[0]);
}

function withSyntaxNote(finding: Finding): Finding {
  const problem = finding.entries.flatMap(({ sql }) => typeof sql === "string" ? sql : [])
    .map((sql) => syntaxProblem(sql, "query"))
    .concat(finding.conditions.map((sql) => syntaxProblem(sql, "condition")))
    .find(Boolean);
  if (!problem) return finding;
  const note = `Its SQL does not parse as Spark's, so rewrite it: ${problem.message}`;
  return { ...finding, reason: [finding.reason, note].filter(Boolean).join(" ") };
}

function summary(findings: readonly Finding[]): string[] {
  const { imported = [], skipped = [], disabled = [] } = Object.groupBy(
    findings,
    ({ status }) => status,
  );
  const lines = (label: string, listed: readonly Finding[]): string[] =>
    listed.filter(({ reason }) => reason).map(({ place, name, reason }) =>
      `${printable(place)}: ${colored("yellow", label)} ${printable(`${name}: ${reason}`)}`
    );
  return [
    ...lines("skipped", skipped),
    ...lines("check", imported),
    `${
      plural(findings.length, "test")
    } · ${imported.length} imported · ${skipped.length} skipped · ` +
    `${disabled.length} disabled`,
  ];
}
