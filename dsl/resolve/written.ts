// A flowgroup as written, for `convert`: no token is resolved and no default is filled in.
import { quoted } from "../source/diagnostic.ts";
import { type Draft, draftsIn } from "./drafts.ts";
import { asAction, asKeyword } from "../model/fields.ts";
import { type Located, type Problems, withoutEmpty } from "../source/located.ts";
import { fieldsOf } from "../model/kinds.ts";
import { keysOf, reportUnknownKey, testTypeOf } from "./validate.ts";

export type Fields = Record<string, unknown>;

export interface WrittenFlowgroup extends Fields {
  readonly actions: readonly Fields[];
}

const KEYS = ["pipeline", "flowgroup", "description", "tags", "variables"];

/** Refuses what the other syntax cannot say, so that nothing is lost on the way. */
export function writtenFlowgroups(
  documents: readonly Located[],
  problems: Problems,
): WrittenFlowgroup[] {
  return documents.flatMap((document) => draftsIn(document, problems)).map((draft) =>
    written(draft, problems)
  );
}

function written({ fields }: Draft, problems: Problems): WrittenFlowgroup {
  for (const [key, field] of fields) {
    if (KEYS.includes(key) || key === "actions" || field.hasAnchor()) continue;
    problems.error(
      field.key(),
      `${quoted(key)} has no TypeScript form. Move the tests to a flowgroup of their own.`,
    );
  }
  const settings = KEYS.filter((key) => fields.has(key)).map((
    key,
  ) => [key, fields.get(key)!.value]);
  const actions = problems.itemsOf(fields.get("actions")).flatMap((action) =>
    writtenTest(action, problems)
  );
  return { ...Object.fromEntries(settings), actions };
}

function writtenTest(action: Located, problems: Problems): Fields[] {
  if (asKeyword(action.at("type").value) !== "test") {
    problems.error(
      action,
      "Only tests have a TypeScript form. Move them to a flowgroup of their own.",
    );
    return [];
  }
  const test_type = testTypeOf(action, problems);
  if (!test_type) return [];
  const checked = (owner: Located, known: string[]): Fields => {
    const fields = { ...withoutEmpty(problems.entriesOf(owner)) };
    for (const key of Object.keys(fields).filter((key) => !known.includes(key))) {
      reportUnknownKey(owner, key, known, problems);
    }
    const chosen = fields.on_violation;
    if (chosen !== undefined && !String(chosen).includes("{")) {
      fields.on_violation = asAction(chosen) ?? "fail";
    }
    return fields;
  };
  const test: Fields = { ...checked(action, keysOf(test_type)), type: "test", test_type };
  if (test.name === undefined) problems.error(action, '"name" is missing or empty.');
  if (test.expectations !== undefined) {
    test.expectations = problems.itemsOf(action.at("expectations")).map((each) =>
      checked(each, [...fieldsOf(test_type).get("expectations")?.entry?.keys() ?? []])
    );
  }
  return [test];
}
