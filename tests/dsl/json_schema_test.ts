import { Ajv } from "npm:ajv@8.17.1";
import { readYaml } from "../../dsl/source/yaml.ts";
import * as plumbline from "../../mod.ts";
import { equal, ok } from "../support/assert.ts";
import { group, REPOSITORY, succeeded, task, unique } from "../support/project.ts";
import { Random, randomOptions } from "../support/random.ts";

const accepts = new Ajv({ strict: false }).compile(
  JSON.parse(succeeded(await task(["schema"])).out),
);

Deno.test("the JSON Schema accepts what Plumbline accepts", () => {
  const [example] = readYaml(
    Deno.readTextFileSync(`${REPOSITORY}/examples/shop/pipelines/orders.yaml`),
    "example",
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
      example.value,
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
});
