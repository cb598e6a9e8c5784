// Lays imported tests out as a project: a flowgroup for each table, in as few pipelines as fit.
import { writeYaml } from "../../dsl/source/yaml.ts";
import { claimName } from "../../dsl/sql/names.ts";
import { nameOf } from "../../dsl/tables/names.ts";
import { declare } from "./declaration.ts";
import { type Finding, fullName, type Import } from "./findings.ts";
import { actionLines, comment, tableLines } from "./flowgroup_text.ts";
import { SchemaTokens } from "./schema_tokens.ts";

/** Lakeflow allows a pipeline 1,000 datasets and files. The rest is room for tests to come. */
const DATASETS = 900;

export const SUBSTITUTIONS = "substitutions/dev.yaml";

/** Without `usesTokens`, names are written out and there is no substitutions file. */
export function projectFiles(
  { name, findings, schemas }: Import,
  usesTokens: boolean,
): { path: string; text: string }[] {
  const tokens = new SchemaTokens(usesTokens ? schemas : []);
  const tables = Map.groupBy(
    findings,
    (finding) => finding.table ? fullName(finding.table) : finding,
  );
  const groups = [...tables.values()].filter((group) =>
    group.some(isKept) || !findings.some(isKept)
  );

  const [flowgroupNames, testNames] = [new Set<string>(), new Set<string>()];
  const files = pipelinesOf(groups).flatMap((groups, index) => {
    const pipeline = `${fileWord(name)}_tests${index > 0 ? `_${index + 1}` : ""}`;
    return groups.map((group) => {
      const { table, name } = group[0];
      const flowgroup = claimName(fileWord(table?.label ?? name), flowgroupNames);
      const heading = writeYaml([{ pipeline, flowgroup }]).trimEnd();
      // A project needs a flowgroup, even if nothing could be imported.
      const isNeeded = group === groups[0] && !findings.some(isImported);
      const lines = group.some(isImported)
        ? [heading, ...bodyOf(group, tokens, testNames)]
        : [...isNeeded ? [heading] : [], ...group.map(comment)];
      return { path: `pipelines/${pipeline}/${flowgroup}.yaml`, text: `${lines.join("\n")}\n` };
    });
  });
  if (tokens.values.size === 0) return files;
  const text = "# Set these to where the tables are in Databricks. A local run needs no change.\n" +
    writeYaml([{ dev: Object.fromEntries(tokens.values) }]);
  return [...files, { path: SUBSTITUTIONS, text }];
}

function bodyOf(group: readonly Finding[], tokens: SchemaTokens, taken: Set<string>): string[] {
  const { table } = group[0];
  const findings = group.map((finding) => ({
    ...finding,
    entries: finding.entries.map((entry) => tokens.entry(entry)),
  }));
  if (!table) return actionLines(declare(findings, undefined, taken));
  // A short form is named after the table, which under an alias would hide the model's name.
  const isShort = group.every((each) =>
    table.name.toLowerCase().includes(each.table!.label.toLowerCase())
  );
  const declaration = declare(findings, isShort ? table.name : undefined, taken);
  return tableLines(tokens.sql(fullName(table)), declaration);
}

function isImported({ status }: Finding): boolean {
  return status === "imported";
}

function isKept({ status }: Finding): boolean {
  return status !== "disabled";
}

/** A table's tests share two datasets, but for those with two sources. */
function pipelinesOf(groups: readonly Finding[][]): Finding[][][] {
  const pipelines: Finding[][][] = [];
  let room = 0;
  for (const group of groups) {
    const entries = group.flatMap(({ entries }) => entries);
    const apart = entries.filter(({ test_type }) => test_type === "row_count").length;
    const datasets = entries.length === 0 ? 0 : 2 + apart;
    if (pipelines.length === 0 || datasets > room) {
      pipelines.push([]);
      room = DATASETS;
    }
    pipelines.at(-1)!.push(group);
    room -= datasets;
  }
  return pipelines;
}

/** Short enough for a file name, in any script. */
function fileWord(name: string): string {
  return nameOf(name).match(/^\w{1,120}$|^.{1,50}/u)?.[0] ?? "imported";
}
