// Turns a flowgroup as written into the model: variables, then templates, tokens and the schema.
import { quoted, suggestion } from "../source/diagnostic.ts";
import { type Draft, LHP_ACTIONS, variablesOf } from "./drafts.ts";
import { asKeyword, fileName, type Kind, listOf, text } from "../model/fields.ts";
import {
  childOf,
  isEmpty,
  isMapping,
  type Located,
  mapStrings,
  Problems,
} from "../source/located.ts";
import type { Flowgroup } from "../model/flowgroup.ts";
import type { DataTest } from "../model/model.gen.ts";
import { expandTables } from "../tables/expand.ts";
import type { Tokens } from "./tokens.ts";
import { reportMissing, validateTest } from "./validate.ts";

/** A flowgroup with the places of its parts, for the checks that span a project. */
export interface Resolved extends Flowgroup {
  readonly at: Located;
  /** Where each of `actions` is declared. */
  readonly declarations: readonly Located[];
  readonly lhpActions: readonly Located[];
  /** How many tests were neither validated nor included. */
  readonly heldBack: number;
}

export interface Context {
  readonly problems: Problems;
  readonly tokens: Tokens;
  /** Whether a pipeline's tests are validated and included. */
  includesTestsOf(pipeline: string): boolean;
}

const tagList = listOf(text);

export function resolveFlowgroup(draft: Draft, context: Context): Resolved {
  const { at, fields } = draft;
  const { problems } = context;
  problems.entriesOf(fields.get("variables"));
  const variables = variablesOf(draft);
  const written = [
    ...problems.itemsOf(fields.get("actions")),
    ...draft.templateActions ?? [],
  ];

  const expand = (value: Located, report: (at: Located, problem: string) => void): Located => {
    const expandText = (written: string, path: readonly PropertyKey[]): unknown => {
      if (!written.includes("{")) return written;
      const list = variables.listFor(written);
      if (list) {
        return mapStrings(list, (item) => variables.listFor(item) ? item : expandText(item, path));
      }
      const first = variables.expand(written);
      const { text, problem, culprit = "" } = first.problem
        ? first
        : context.tokens.expand(first.text);
      if (problem) report(value.at(...path).pointingAt(culprit), problem);
      return text;
    };
    return value.holding(mapStrings(value.value, expandText));
  };
  const leniently = (value: Located): Located => expand(value, () => {});

  const tests: Located[] = [];
  const lhpActions: Located[] = [];
  for (const action of written) {
    const isTest = childOf(action.value, "type") === "test";
    const kind = isTest ? "test" : kindOf(action, leniently(action.at("type")), problems);
    if (kind === "test") tests.push(action);
    else if (kind === "lhp") lhpActions.push(leniently(action));
  }

  const tables = problems.itemsOf(fields.get("tables"));

  const setting = <T>(key: string, schema: Kind<T>): T | undefined => {
    const field = fields.get(key);
    if (!field) return undefined;
    if (tests.length + tables.length === 0) return schema.safeParse(leniently(field).value).data;
    const { data, error } = schema.safeParse(
      expand(field, (at, problem) => problems.error(at, problem)).value,
    );
    if (error) problems.error(field, `"${key}" ${error.issues[0].message}.`);
    return data;
  };
  const [pipeline, flowgroup] = ["pipeline", "flowgroup"].map((key) => {
    if (!fields.has(key) && lhpActions.length < Math.max(1, written.length + tables.length)) {
      problems.error(at, `"${key}" is missing or empty.`);
    }
    return setting(key, fileName) ?? "";
  });
  if (!["actions", "tables", "use_template"].some((key) => fields.has(key))) {
    problems.warn(at, 'This flowgroup has no "actions" or "tables".');
  }
  const sharedTags = setting("tags", tagList);

  const isIncluded = context.includesTestsOf(pipeline);
  // Held-back tables are expanded only to count their tests.
  const declared = expandTables(tables, {
    flowgroup,
    variables,
    expand,
    problems: isIncluded ? problems : new Problems(),
  });
  const actions: DataTest[] = [];
  const declarations: Located[] = [];
  const add = (test: DataTest, declaration: Located): void => {
    if (sharedTags) test.tags = [...new Set([...sharedTags, ...test.tags ?? []])];
    actions.push(test);
    // Without its value, so that the parsed file need not stay in memory.
    declarations.push(declaration.holding(undefined));
  };
  for (const { test, at } of isIncluded ? declared.tests : []) add(test, at);
  for (const declaration of isIncluded ? tests : []) {
    const reported: string[] = [];
    const action = expand(declaration, (at, problem) => {
      problems.error(at, problem);
      reported.push(at.path.slice(declaration.path.length).join("."));
    });
    const test = validateTest(action, problems, reported);
    if (test) add(test, declaration);
  }

  return {
    pipeline,
    flowgroup,
    actions,
    ...declared.shapes.length > 0 && { tables: declared.shapes },
    file: at.origin.file,
    sharedWithLhp: lhpActions.length > 0,
    at: fields.get("flowgroup") ?? at,
    declarations,
    lhpActions,
    heldBack: isIncluded ? 0 : tests.length + declared.tests.length,
  };
}

/** An action of no known kind is an error, because it may be a test that would never run. */
function kindOf(action: Located, type: Located, problems: Problems): "test" | "lhp" | undefined {
  const kind = asKeyword(type.value);
  if (kind === "test") return "test";
  if (!isMapping(action.value)) {
    problems.error(action, 'An action must be a mapping with "name" and "type".');
  } else if (isEmpty(kind)) reportMissing(action, "type", problems, 'A test has "type: test".');
  else if (!LHP_ACTIONS.includes(kind)) {
    const hint = suggestion(
      String(kind),
      ["test", ...LHP_ACTIONS.map(String)],
      'A test has "type: test".',
    );
    problems.error(type, `Unknown action type ${quoted(type.value)}. ${hint}`);
  } else if (isEmpty(action.value.test_type)) return "lhp";
  else {problems.error(
      type,
      `This action has a "test_type", but would never run as a test. Write "type: test".`,
    );}
}
