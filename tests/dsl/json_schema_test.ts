import { Ajv } from "npm:ajv@8.17.1";
import { readYaml } from "../../dsl/source/yaml.ts";
import * as plumbline from "../../mod.ts";
import { equal, ok } from "../support/assert.ts";
import { group, REPOSITORY, succeeded, task, unique } from "../support/project.ts";
import { Random, randomOptions } from "../support/random.ts";
import { randomFlowgroup } from "../support/random_tables.ts";

const accepts = new Ajv({ strict: false }).compile(
  JSON.parse(succeeded(await task(["schema"])).out),
);

Deno.test("the JSON Schema accepts what Plumbline accepts", () => {
  const examples = ["orders", "silver"].map((name) =>
    readYaml(Deno.readTextFileSync(`${REPOSITORY}/examples/shop/pipelines/${name}.yaml`), name)[0]
  );
  const random = Array.from(
    { length: 20 },
    (_, seed) => Object.entries(randomOptions(new Random(seed))),
  ).flat();
  const loose = unique(7, {
    columns: "id",
    on_violation: "WARN",
    filter: null,
    max_violations: "${n}",
  });
  for (
    const document of [
      ...examples.map(({ value }) => value),
      ...Array.from(
        { length: 20 },
        (_, seed) => JSON.parse(JSON.stringify(randomFlowgroup(new Random(seed)).declared)),
      ),
      ...[["a"], "a", { a: "int", b: null }, ["a", { b: "int" }]].map((columns) =>
        group([unique("t", { test_type: "has_columns", columns })])
      ),
      group(random.map(([builder, options]) => plumbline[builder](options).toJSON())),
      { flowgroups: [group([loose, { name: "l", type: "load", anything: 1 }])] },
    ]
  ) ok(accepts(document), JSON.stringify(accepts.errors));
});

Deno.test("the JSON Schema flags common mistakes", () => {
  for (
    const fields of [
      { colums: ["id"] },
      { columns: undefined },
      { test_type: "unique" },
      { tolerance: 1 },
      { on_violation: "error" },
      { max_violations: -1 },
      { test_type: "range", column: "x", columns: undefined },
    ]
  ) {
    equal(
      accepts(JSON.parse(JSON.stringify(group([unique("t", fields)])))),
      false,
      JSON.stringify(fields),
    );
  }
  equal(accepts({ pipeline: "p", flowgroup: "f", action: [] }), false);
  for (
    const fields of [
      { colums: {} },
      { columns: { id: { requierd: true } } },
      { columns: { id: { required: null } } },
      { columns: [{ name: "id" }] },
      { tests: ["not_emtpy"] },
      { tests: [{ test_type: "not_empty", source: "t" }] },
      { tests: [{ test_type: "row_count" }] },
    ]
  ) {
    const tables = [{ name: "t", ...fields }];
    equal(accepts({ pipeline: "p", flowgroup: "f", tables }), false, JSON.stringify(fields));
  }
});
