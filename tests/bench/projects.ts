// The projects that the benchmarks measure.
import { writeYaml } from "../../dsl/source/yaml.ts";
import { typescriptModule } from "../../generators/typescript.ts";

const SETTINGS = {
  "lhp.yaml": 'name: bench\nversion: "1.0"\n',
  "substitutions/dev.yaml": "dev:\n  catalog: lake\n  schema: silver\n",
};

/** The nine types in turn. */
function test(index) {
  const [source, other] = ["orders", "customers"].map((name) =>
    `\${catalog}.\${schema}.${name}_${index}`
  );
  const expectations = [
    { name: "positive", expression: "amount > 0", on_violation: "fail" },
    { name: "known", expression: "status IN ('open', 'paid')", on_violation: "warn" },
  ];
  const fields = [
    {
      test_type: "uniqueness",
      source,
      columns: ["id", "day"],
      filter: "status = 'open'",
      on_violation: "warn",
    },
    { test_type: "row_count", source: [source, other], tolerance: 5 },
    {
      test_type: "referential_integrity",
      source,
      reference: other,
      source_columns: ["cid"],
      reference_columns: ["id"],
    },
    { test_type: "completeness", source, required_columns: ["id", "cid", "day"] },
    { test_type: "range", source, column: "amount", min_value: 0, max_value: index },
    { test_type: "schema_match", source, reference: other },
    {
      test_type: "all_lookups_found",
      source,
      lookup_table: other,
      lookup_columns: ["id"],
      lookup_result_columns: ["id"],
    },
    {
      test_type: "custom_sql",
      source,
      sql: `SELECT status, sum(amount) AS amount\nFROM ${source}\nGROUP BY status\n`,
      expectations,
    },
    { test_type: "custom_expectations", source, expectations },
  ][index % 9];
  return { name: `test_${index}`, type: "test", ...fields, description: `Check number ${index}` };
}

function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function testOnlyProject(tests, { perFile = 10, syntax = "yaml" } = {}) {
  const files = times(Math.ceil(tests / perFile), (file) => {
    const actions = times(Math.min(perFile, tests), (index) => test(file * perFile + index));
    const flowgroups = [{
      pipeline: `pipeline_${Math.floor(file / 50)}`,
      flowgroup: `group_${file}`,
      actions,
    }];
    return [
      `pipelines/group_${file}.${syntax}`,
      syntax === "yaml" ? writeYaml(flowgroups) : typescriptModule(flowgroups),
    ];
  });
  return { ...SETTINGS, ...Object.fromEntries(files) };
}

/** 1,000 tests on 250 typed tables. */
export function typedProject() {
  const columns = times(30, (index) => `c${index}: ${index % 2 ? "number" : "string | null"}`).join(
    "; ",
  );
  const module = (file) =>
    `import * as p from "@plumbline/plumbline";
${
      times(10, (i) =>
        `const t${i} = p.table<{ id${i}: number; ${columns} }>("lake.s${file}.t${i}");`).join("\n")
    }
export default p.flowgroup({ pipeline: "p", flowgroup: "f${file}", actions: [${
      times(10, (i) => `
  p.uniqueness({ source: t${i}, columns: ["id${i}", "c2"] }),
  p.completeness({ source: t${i}, requiredColumns: ["c1", "c4"] }).onViolation("warn"),
  p.range({ source: t${i}, column: "c3", minValue: 0 }),
  p.referentialIntegrity({ source: t${i}, reference: t0, sourceColumns: ["c1"], referenceColumns: ["id0"] }),`)
        .join("")
    }] });`;
  return Object.fromEntries(times(25, (file) => [`pipelines/f${file}.ts`, module(file)]));
}

/** 2,800 files with 8,020 tests among loads, transforms and writes, in every shape of file. */
export function mixedProject() {
  const flow = (name) => [
    {
      name: `load_${name}`,
      type: "load",
      source: { type: "delta", catalog: "${catalog}", schema: "raw", table: name },
      target: `v_${name}_raw`,
    },
    {
      name: `clean_${name}`,
      type: "transform",
      transform_type: "sql",
      source: `v_${name}_raw`,
      target: `v_${name}`,
      sql:
        `SELECT id, trim(label) AS label, amount\nFROM v_${name}_raw\nWHERE amount IS NOT NULL\n`,
    },
    {
      name: `write_${name}`,
      type: "write",
      source: `v_${name}`,
      write_target: {
        type: "materialized_view",
        catalog: "${catalog}",
        schema: "${schema}",
        table: name,
      },
    },
  ];
  const tests = (name) =>
    [{ test_type: "uniqueness", columns: ["id"] }, {
      test_type: "completeness",
      required_columns: ["id", "label"],
    }]
      .map((fields, i) => ({
        name: `${name}_${i}`,
        type: "test",
        ...fields,
        source: `v_${name}`,
        on_violation: "warn",
        test_id: `T-${name}-${i}`,
      }));
  const written = (name) => ({ flowgroup: name, actions: [...flow(name), ...tests(name)] });
  const templated = (name) => ({
    flowgroup: name,
    template_parameters: { name },
    actions: tests(name),
  });
  const documents = (file, pipeline) => {
    const name = (index = 0) => `t${file}_${index}`;
    if (file < 480) return times(3, (index) => ({ pipeline, ...written(name(index)) }));
    if (file < 730) {
      return [{
        pipeline,
        use_template: "flow",
        flowgroups: times(2, (index) => templated(name(index))),
      }];
    }
    if (file < 1030) return [{ pipeline, use_template: "flow", ...templated(name()) }];
    return file < 2790
      ? [{ pipeline, ...written(name()) }]
      : [{ use_blueprint: "site", parameters: { name: name() } }];
  };
  const parameters = [{ name: "name", required: true }];
  return {
    ...SETTINGS,
    "templates/flow.yaml": writeYaml([{ name: "flow", parameters, actions: flow("{{ name }}") }]),
    "blueprints/site.yaml": writeYaml([{
      name: "site",
      parameters,
      flowgroups: [{ pipeline: "sites", ...written("%{name}") }],
    }]),
    ...Object.fromEntries(
      times(
        2800,
        (
          file,
        ) => [
          `pipelines/d${file % 100}/f${file}.yaml`,
          writeYaml(documents(file, `p${file % 100}`)),
        ],
      ),
    ),
  };
}

/** A test of each of the seven types that read rows, on the tables of `spark_queries.py`. */
export function dataProject(count = 7) {
  const [source, customers, copy] = ["orders", "customers", "orders_copy"].map((name) =>
    `spark_catalog.default.${name}`
  );
  const fields = (round) => [
    { test_type: "row_count", source: [source, copy] },
    {
      test_type: "uniqueness",
      source,
      columns: [["order_id"], ["order_id", "day"], ["code"]][round],
    },
    {
      test_type: "referential_integrity",
      source,
      reference: customers,
      source_columns: ["customer_id"],
      reference_columns: ["customer_id"],
    },
    {
      test_type: "completeness",
      source,
      required_columns: ["order_id", "customer_id", ["email", "day", "note"][round]],
    },
    {
      test_type: "range",
      source,
      column: ["amount", "quantity", "customer_id"][round],
      min_value: 0,
      max_value: 1_000_000,
    },
    {
      test_type: "all_lookups_found",
      source,
      lookup_table: customers,
      lookup_columns: ["customer_id"],
      lookup_result_columns: ["customer_id"],
    },
    {
      test_type: "custom_expectations",
      source,
      expectations: [{ name: "positive", expression: "amount >= 0" }, {
        name: "known",
        expression: "status IN ('open', 'paid', 'sent')",
      }],
    },
  ];
  const actions = [0, 1, 2].flatMap((round) =>
    fields(round).map((each) => ({ name: `${each.test_type}_${round}`, type: "test", ...each }))
  );
  return {
    ...SETTINGS,
    "pipelines/data.yaml": writeYaml([{
      pipeline: "p",
      flowgroup: "f",
      actions: actions.slice(0, count),
    }]),
  };
}
