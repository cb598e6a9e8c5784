// Holds one test action to the schema, and words what is wrong with it.
import { nearMiss, quoted, suggestion } from "./diagnostic.ts";
import { asAction, asKeyword, type z } from "./fields.ts";
import { isEmpty, type Located, type Problems, withoutEmpty } from "./located.ts";
import type { DataTest } from "./model.gen.ts";
import { completed, expectationKeys, testSchemas } from "./schema.ts";

type TestType = DataTest["test_type"];

const TEST_TYPES = Object.keys(testSchemas) as TestType[];

export function keysOf(type: TestType): string[] {
  return Object.keys(testSchemas[type].shape);
}

export function testTypeOf(action: Located, problems: Problems): TestType | undefined {
  const written = action.at("test_type");
  const type = TEST_TYPES.find((type) => type === asKeyword(written.value));
  if (type) return type;
  const choices = `Use one of ${TEST_TYPES.join(", ")}.`;
  if (isEmpty(written.value)) reportMissing(action, "test_type", problems, choices);
  else {
    const hint = suggestion(String(written.value), TEST_TYPES, choices);
    problems.error(written, `Unknown test_type ${quoted(written.value)}. ${hint}`);
  }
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
  reported: ReadonlySet<string> = new Set(),
): DataTest | undefined {
  const test_type = testTypeOf(action, problems);
  if (!test_type) return undefined;
  const input = {
    ...withoutEmpty(action.value as Record<string, unknown>),
    type: "test",
    test_type,
  };
  const { data, error } = testSchemas[test_type].safeParse(input);
  warnOfActions(action, problems);
  if (data) return completed(data);
  for (const issue of error.issues) {
    if (reported.has(issue.path.join("."))) continue;
    reportIssue(issue, action, test_type, problems);
  }
}

function reportIssue(
  issue: z.core.$ZodIssue,
  action: Located,
  type: TestType,
  problems: Problems,
): void {
  const at = action.at(...issue.path);
  const known = issue.path[0] === "expectations" ? expectationKeys : keysOf(type);
  const key = issue.path.findLast((step) => typeof step === "string");
  if (issue.code === "unrecognized_keys") {
    for (const key of issue.keys) problems.error(at.at(key).key(), unknownKey(key, known, type));
  } else if (key !== undefined && key === issue.path.at(-1) && isEmpty(at.value)) {
    const parent = action.at(...issue.path.slice(0, -1));
    const strays = [...parent.fields().keys()].filter((other) => !known.includes(other));
    const isMisspelt = strays.some((stray) => nearMiss(stray, known) === key);
    if (!isMisspelt) problems.error(parent, `"${key}" is missing or empty.`);
  } else {
    problems.error(at, key === undefined ? `${issue.message}.` : `"${key}" ${issue.message}.`);
  }
}

export function unknownKey(key: string, known: string[], type: TestType): string {
  const owners = known === expectationKeys
    ? []
    : TEST_TYPES.filter((other) => keysOf(other).includes(key));
  const hint = suggestion(key, known, `The keys are ${known.join(", ")}.`);
  return owners.length === 0
    ? `Unknown key ${quoted(key)}. ${hint}`
    : `"${key}" belongs to ${owners.join(", ")}, not to ${type}. ${hint}`;
}

function warnOfActions(action: Located, problems: Problems): void {
  const chosenBy = (owner: Located): string | undefined => {
    const written = owner.at("on_violation");
    if (isEmpty(written.value)) return undefined;
    if (asAction(written.value)) return asAction(written.value);
    const hint = suggestion(String(written.value), ["warn", "drop"], "Use fail, warn or drop.");
    problems.warn(
      written,
      `Unknown on_violation ${quoted(written.value)} is taken as "fail". ${hint}`,
    );
    return "fail";
  };
  const overall = chosenBy(action);
  const list = action.at("expectations");
  if (!Array.isArray(list.value)) return;
  const listed = list.value.map((_, index) => chosenBy(list.at(index)) ?? "fail");
  if (overall && listed.some((each) => each !== overall)) {
    problems.warn(
      action.at("on_violation"),
      '"on_violation" has no effect here: each expectation has its own, which defaults to "fail".',
    );
  }
}
