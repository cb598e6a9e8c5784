// Turns a flowgroup as written into the model: variables, then templates, tokens and the schema.
import { asKeyword, fileName, type Kind, listOf, normalized, text, z } from "../model/fields.ts";
import type { Flowgroup, Layout } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import { type Located, Problems } from "../source/located.ts";
import { expandTables } from "../tables/expand.ts";
import { contentOf } from "./content.ts";
import { type Draft, variablesOf } from "./drafts.ts";
import { expand } from "./expansion.ts";
import type { Tokens } from "./tokens.ts";
import { reportEmpty, validateTest } from "./validate.ts";

/** A flowgroup with the places of its parts, for the checks that span a project. */
export interface Resolved extends Flowgroup {
  readonly at: Located;
  /** Where each of `actions` is declared. */
  readonly declarations: readonly Located[];
  readonly lhpActions: readonly Located[];
  /** How many tests were neither validated nor included. */
  readonly heldBack: number;
}

/** What a project gives to each of its flowgroups. */
export interface ProjectScope {
  readonly problems: Problems;
  readonly tokens: Tokens;
  /** The `layout` in `lhp.yaml`. */
  readonly layout?: Located;
  /** Whether a pipeline's tests are validated and included. */
  includesTestsOf(pipeline: string): boolean;
}

const tagList = listOf(text);
const layoutName: Kind<Layout> = normalized(
  asKeyword,
  z.enum(["per_test", "per_table"], { error: "must be per_test or per_table" }),
);

export function resolveFlowgroup(draft: Draft, scope: ProjectScope): Resolved {
  const { at, fields } = draft;
  const { problems, tokens } = scope;
  const variables = variablesOf(draft);
  const leniently = (value: Located): Located => expand(value, variables, tokens);
  const { tests, tables, lhpActions, isLhpsAlone } = contentOf(draft, problems, leniently);

  const hasTests = tests.length + tables.length > 0;
  if (hasTests) problems.entriesOf(fields.get("variables"));
  else if (lhpActions.length === 0) warnOfNoTests(draft, problems);

  const setting = <T>(field: Located | undefined, schema: Kind<T>): T | undefined => {
    if (!field) return undefined;
    const judge = hasTests ? problems : undefined;
    const { data, error } = schema.safeParse(expand(field, variables, tokens, judge).value);
    if (error) judge?.error(field, `"${String(field.path.at(-1))}" ${error.issues[0].message}.`);
    return data;
  };
  const [pipeline, flowgroup] = ["pipeline", "flowgroup"].map((key) => {
    if (!fields.has(key) && !isLhpsAlone) reportEmpty(at, key, problems);
    return setting(fields.get(key), fileName) ?? "";
  });
  const sharedTags = setting(fields.get("tags"), tagList);
  const layout = setting(fields.get("layout") ?? scope.layout, layoutName) ??
    (tables.length > 0 ? "per_table" : undefined);

  const isIncluded = scope.includesTestsOf(pipeline);
  // Held-back tables are expanded only to count their tests.
  const judge = isIncluded ? problems : new Problems();
  const strictly = (value: Located): Located => expand(value, variables, tokens, judge);
  const declared = tables.length > 0
    ? expandTables(tables, { flowgroup, variables, expand: strictly, problems: judge })
    : undefined;

  const actions: DataTest[] = [];
  const declarations: Located[] = [];
  const add = (test: DataTest | undefined, declaration: Located): void => {
    if (!test) return;
    if (sharedTags) test.tags = [...new Set([...sharedTags, ...test.tags ?? []])];
    actions.push(test);
    // Without its value, so that the parsed file need not stay in memory.
    declarations.push(declaration.holding(undefined));
  };
  if (isIncluded) {
    for (const { test, at } of declared?.tests ?? []) add(test, at);
    for (const test of tests) add(validateTest(strictly(test), problems), test);
  }

  return {
    pipeline,
    flowgroup,
    actions,
    ...declared && { tables: declared.shapes },
    ...layout && { layout },
    file: at.origin.file,
    sharedWithLhp: lhpActions.length > 0,
    at: fields.get("flowgroup") ?? at,
    declarations,
    lhpActions: lhpActions.map(leniently),
    heldBack: isIncluded ? 0 : tests.length + (declared?.tests.length ?? 0),
  };
}

function warnOfNoTests({ at, fields, template }: Draft, problems: Problems): void {
  // What is there, and still gave nothing, has had its error.
  const sources = ["actions", "tables", ...template ? [] : ["use_template"]];
  if (sources.some((key) => fields.has(key)) || template?.actions.length) return;
  const empty = at.entries().find(([key]) => sources.includes(key));
  problems.warn(empty?.[1].key() ?? at, 'This flowgroup has no "actions" or "tables".');
}
