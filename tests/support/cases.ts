// The verdict cases, each with its tables' queries and its test as a YAML action.
import { join } from "node:path";
import { readYaml } from "../../dsl/source/yaml.ts";
import { filesUnder } from "../../project/files.ts";
import { deepEqual } from "./assert.ts";
import { REPOSITORY } from "./project.ts";

const fixtures = filesUnder(REPOSITORY, "tests/fixtures/verdicts").flatMap((file) =>
  readYaml(Deno.readTextFileSync(join(REPOSITORY, file)), file)[0].value
);

export const CASES = fixtures.map(
  ({ case: name, tables = {}, test, ...verdict }) => {
    const schema = `spark_catalog.${name}`;
    return {
      name,
      tables: Object.entries(tables).map(([table, query]) => ({
        table: `${schema}.${table}`,
        query,
      })),
      action: {
        ...readYaml(test.replaceAll("${db}", schema), name)[0].value,
        name,
        type: "test",
        test_id: name,
      },
      ...verdict,
    };
  },
);

export const VALID_CASES = CASES.filter(({ expect }) => expect !== "refused");

/** A failing case may leave its count open. Only a run knows the rows checked. */
export function assertVerdicts(cases, results) {
  const wrong = cases.flatMap(
    ({ name, expect, checked, violations = expect === "pass" ? 0 : undefined }) => {
      const result = results.find((each) => each.name === name);
      const isRight = result?.status === expect &&
        (violations === undefined || result.violations === violations) &&
        (checked === undefined || !("checked" in result) || result.checked === checked);
      return isRight
        ? []
        : `${name}: wanted ${expect} ${violations}, got ${JSON.stringify(result)}`;
    },
  );
  deepEqual(wrong, []);
}
