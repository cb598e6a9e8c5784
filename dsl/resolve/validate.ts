// Holds one test action to the schema, and words what is wrong with it.
import { compilingParser } from "../model/compiled.ts";
import { nearMiss, quoted, suggestion, unknown } from "../source/diagnostic.ts";
import { asAction, asKeyword, type z } from "../model/fields.ts";
import {
  childOf,
  isEmpty,
  type Located,
  type Path,
  type Problems,
  withoutEmpty,
} from "../source/located.ts";
import type { DataTest, Expectation } from "../model/model.gen.ts";
import { completed, expectationKeys, testSchemas } from "../model/schema.ts";
import { hasSubquery } from "../sql/text.ts";

type TestType = DataTest["test_type"];

const TEST_TYPES = Object.keys(testSchemas) as TestType[];

const PARSERS = new Map(TEST_TYPES.map((type) => [type, compilingParser(testSchemas[type])]));

export function keysOf(type: TestType): string[] {
  return Object.keys(testSchemas[type].shape);
}

export function testTypeOf(action: Located, problems: Problems): TestType | undefined {
  const type = asKeyword(childOf(action.value, "test_type")) as TestType;
  if (PARSERS.has(type)) return type;
  const written = action.at("test_type");
  if (isEmpty(written.value)) {
    reportMissing(action, "test_type", problems, `Use one of ${TEST_TYPES.join(", ")}.`);
  } else problems.error(written, unknown("test_type", written.value, TEST_TYPES));
}

/** Reports a required key as missing or, where it is there under a near name, as misspelt. */
export function reportMissing(mapping: Located, key: string, problems: Problems, hint = ""): void {
  const misspelt = nearMiss(key, [...mapping.fields().keys()].filter((other) => other !== "type"));
  if (misspelt === undefined) problems.error(mapping, `"${key}" is missing or empty. ${hint}`);
  else {problems.error(
      mapping.at(misspelt).key(),
      `Unknown key ${quoted(misspelt)}. Did you mean "${key}"?`,
    );}
}

/** The model of a test whose tokens are resolved. Fields in `reported` get no second message. */
export function validateTest(
  action: Located,
  problems: Problems,
  reported: readonly string[],
): DataTest | undefined {
  const test_type = testTypeOf(action, problems);
  if (!test_type) return undefined;
  const fields = withoutEmpty(action.value as Record<string, unknown>);
  const input = fields.type === "test" && fields.test_type === test_type
    ? fields
    : { ...fields, type: "test", test_type };
  const { data, error } = PARSERS.get(test_type)!(input);
  warnOfActions(action, problems);
  if (data && "expectations" in data) warnOfSubqueries(data.expectations, action, problems);
  if (data) return completed(data);
  const issues = error.issues.filter(({ path }) => !reported.includes(path.join(".")));
  const keysAt = ([key]: Path): string[] =>
    key === "expectations" ? expectationKeys : keysOf(test_type);
  reportIssues(issues, action, keysAt, problems);
}

/** Words a schema's issues with `root`. `keysAt` gives the keys of the mapping at a path. */
export function reportIssues(
  issues: readonly z.core.$ZodIssue[],
  root: Located,
  keysAt: (path: Path) => string[],
  problems: Problems,
): void {
  for (const issue of issues) {
    const at = root.at(...issue.path);
    const key = issue.path.findLast((step) => typeof step === "string");
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) reportUnknownKey(at, key, keysAt(issue.path), problems);
    } else if (key !== undefined && key === issue.path.at(-1) && isEmpty(at.value)) {
      const path = issue.path.slice(0, -1);
      const strays = [...root.at(...path).fields().keys()].filter((other) =>
        !keysAt(path).includes(other)
      );
      const isMisspelt = strays.some((stray) => nearMiss(stray, keysAt(path)) === key);
      if (!isMisspelt) problems.error(root.at(...path), `"${key}" is missing or empty.`);
    } else {
      problems.error(at, key === undefined ? `${issue.message}.` : `"${key}" ${issue.message}.`);
    }
  }
}

export function reportUnknownKey(
  mapping: Located,
  key: string,
  known: string[],
  problems: Problems,
): void {
  const owners = known.includes("test_type")
    ? TEST_TYPES.filter((type) => keysOf(type).includes(key))
    : [];
  const type = mapping.at("test_type").value;
  problems.error(
    mapping.at(key).key(),
    owners.length === 0
      ? unknown("key", key, known)
      : `"${key}" belongs to ${owners.join(", ")}, not to ${type}. ${suggestion(key, known)}`,
  );
}

/** Local runs accept one, so without this the first sign would be a failed deployment. */
function warnOfSubqueries(
  expectations: readonly Expectation[] = [],
  action: Located,
  problems: Problems,
): void {
  expectations.forEach(({ expression }, index) => {
    if (!hasSubquery(expression)) return;
    const at = action.at("expectations", index, "expression");
    problems.warn(
      at,
      'Lakeflow refuses a subquery in an expectation. Move it into the "sql" of a custom_sql test.',
    );
  });
}

function warnOfActions(action: Located, problems: Problems): void {
  const chosenBy = (owner: Located): string | undefined => {
    const value = childOf(owner.value, "on_violation");
    if (isEmpty(value) || asAction(value)) return asAction(value);
    const written = owner.at("on_violation");
    const hint = suggestion(String(written.value), ["warn", "drop"], "Use fail, warn or drop.");
    problems.warn(
      written,
      `Unknown on_violation ${quoted(written.value)} is taken as "fail". ${hint}`,
    );
    return "fail";
  };
  const overall = chosenBy(action);
  const list = childOf(action.value, "expectations");
  if (!Array.isArray(list)) return;
  const listed = list.map((_, index) => chosenBy(action.at("expectations", index)) ?? "fail");
  if (overall && listed.some((each) => each !== overall)) {
    problems.warn(
      action.at("on_violation"),
      '"on_violation" has no effect here: each expectation has its own, which defaults to "fail".',
    );
  }
}
