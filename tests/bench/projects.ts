// The projects that the benchmarks measure.
import { writeYaml } from "../../dsl/source/yaml.ts";
import { typescriptModule } from "../../generators/typescript.ts";

export const SETTINGS = {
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

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** The seven types that need no SQL, in turn. */
function testWithoutSql(index) {
  const { filter: _, ...action } = test(Math.floor(index / 7) * 9 + index % 7);
  return action;
}

function filesOf(flowgroups, perFile, syntax) {
  const files = times(Math.ceil(flowgroups.length / perFile), (file) => {
    const own = flowgroups.slice(file * perFile, (file + 1) * perFile);
    return [
      `pipelines/group_${file}.${syntax}`,
      (syntax === "yaml" ? writeYaml : typescriptModule)(own),
    ];
  });
  return { ...SETTINGS, ...Object.fromEntries(files) };
}

/** Flowgroups of ten tests, and pipelines of 500. `content` gets a flowgroup's number and size. */
export function projectOf(tests, content, { inOneFile = false, syntax = "yaml" } = {}) {
  const flowgroups = times(Math.ceil(tests / 10), (group) => ({
    pipeline: `pipeline_${Math.floor(group / 50)}`,
    flowgroup: `group_${group}`,
    ...content(group, Math.min(10, tests - group * 10)),
  }));
  return filesOf(flowgroups, inOneFile ? flowgroups.length : 1, syntax);
}

export function testOnlyProject(tests, { hasSql = true, ...options } = {}) {
  const make = hasSql ? test : testWithoutSql;
  const content = (group, size) => ({ actions: times(size, (index) => make(group * 10 + index)) });
  return projectOf(tests, content, options);
}

/** A declared table for each ten tests, and one for the rest. */
export function declaredProject(tests, options) {
  const content = (group, size) => {
    const name = `\${catalog}.\${schema}.orders_${group}`;
    if (size < 10) {
      // The first test is that the columns exist.
      const columns = times(size, (index) => [`c${index}`, index ? { required: true } : "int"]);
      return { tables: [{ name, columns: Object.fromEntries(columns) }] };
    }
    const columns = {
      id: "bigint",
      code: { type: "string", unique: true, pattern: "^[A-Z]+-[0-9]+$" },
      cid: { type: "bigint", required: true, references: "${catalog}.${schema}.customers.id" },
      status: { type: "string", values: ["open", "paid"] },
      amount: { type: "decimal(12,2)", min: 0, max: 100 + group },
    };
    const checks = { paid_is_not_free: "status <> 'paid' OR amount > 0" };
    return { tables: [{ name, key: "id", columns, checks }] };
  };
  return projectOf(tests, content, options);
}

/** 2,800 files with 8,020 tests among loads, transforms and writes, in every shape of file. */
export function mixedProject(files = 2800) {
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
        files,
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

/** A test of each of the seven types that read rows, on the tables of `queryData`. */
export function queryProject() {
  const [source, customers, copy] = ["orders", "customers", "orders_copy"].map((name) =>
    `spark_catalog.default.${name}`
  );
  const fields = [
    { test_type: "row_count", source: [source, copy] },
    {
      test_type: "uniqueness",
      source,
      columns: ["order_id"],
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
      required_columns: ["order_id", "customer_id", "email"],
    },
    {
      test_type: "range",
      source,
      column: "amount",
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
  const actions = fields.map((each) => ({ name: each.test_type, type: "test", ...each }));
  return {
    ...SETTINGS,
    "pipelines/data.yaml": writeYaml([{ pipeline: "p", flowgroup: "f", actions }]),
  };
}
