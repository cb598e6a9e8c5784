import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { dbtCases, verdictsOf } from "../support/dbt_cases.ts";
import { odcsCases } from "../support/odcs_cases.ts";
import { succeeded } from "../support/project.ts";
import { Random } from "../support/random.ts";
import { Project } from "./in_process.ts";

const SETTINGS = { name: "shop", profile: "shop" };

/** Imports `files` into a new project, which must validate. */
async function imported(kind, files, ...sources) {
  using source = new Project(kind === "dbt" ? { "dbt_project.yml": SETTINGS, ...files } : files);
  const project = new Project();
  const paths = (sources.length > 0 ? sources : ["."]).map((path) => source.path(path));
  const { out } = succeeded(await project.task("import", kind, ...paths, "--format", "json"));
  succeeded(await project.task("validate", "--include-tests"));
  const text = Object.values(project.files("pipelines")).join("\n");
  return Object.assign(project, { found: JSON.parse(out).tests, text });
}

function model(tests, fields = {}) {
  return {
    "models/schema.yml": {
      models: [{ name: "orders", columns: [{ name: "id", tests }], ...fields }],
    },
  };
}

function onAdapter(type) {
  return { "profiles.yml": { shop: { target: "prod", outputs: { prod: { type } } } } };
}

function contract(schema, fields = {}) {
  return { apiVersion: "v3.1.0", kind: "DataContract", id: "c", version: "1", schema, ...fields };
}

async function statuses(project, data) {
  project.write(data);
  return JSON.parse((await project.task("run", "--format", "json")).out).tests;
}

Deno.test("dbt tests keep the verdicts that dbt gives them", async () => {
  const { files, data, verdicts } = dbtCases({ withPackages: true });
  using project = await imported("dbt", files);
  deepEqual(project.found.filter(({ status }) => status !== "imported"), []);
  deepEqual(verdictsOf(await statuses(project, data), verdicts), verdicts);
});

Deno.test("a contract keeps the verdicts that datacontract-cli gives it", async () => {
  const { contract, data, verdicts } = odcsCases();
  using project = await imported("odcs", { "shop.yaml": contract }, "shop.yaml");
  deepEqual(verdictsOf(await statuses(project, data), verdicts), verdicts);
});

Deno.test("a dbt folder becomes declared tables, with tokens and comments", async () => {
  using project = await imported("dbt", {
    "dbt_project.yml": { ...SETTINGS, models: { shop: { marts: { "+schema": "marts" } } } },
    "models/marts/orders.sql":
      "{{ config(post_hook=grant('a, b'), materialized='table') }} select 1",
    "models/marts/schema.yml": `
models:
  - name: orders
    columns:
      - name: id
        data_tests: [unique, not_null, is_even]
      - name: customer_id
        tags: [keys]
        tests:
          - relationships: {to: "source('crm', 'people')", field: id, severity: warn}
      - name: status
        tests:
          - accepted_values:
              arguments: {values: [open, "{paid}", 007, 1.10]}
          - dbt_utils.expression_is_true: {expression: "<> ''"}
sources:
  - name: crm
    database: raw-lake
    tables: [{name: people, identifier: person}]
`,
  });
  equal(
    project.read("pipelines/shop_tests/orders.yaml"),
    `pipeline: shop_tests
flowgroup: orders
tables:
  - name: \${catalog}.\${marts_schema}.orders
    columns:
      id: { unique: true, required: true }
      customer_id: { references: "\${raw_lake_catalog}.\${crm_schema}.person.id", on_violation: warn, tags: [keys] }
      status: { values: [open, "\${literal:{paid}}", 7, 1.1] }
    checks:
      status_expression_is_true: (status <> '') IS NOT FALSE
    # Skipped is_even_orders_id (models/marts/schema.yml:6:40): There is no rule for is_even.
`,
  );
  match(project.read("substitutions/dev.yaml"), /marts_schema: \$\{schema\}_marts\n/);
  deepEqual(project.found[0], {
    name: "unique_orders_id",
    status: "imported",
    place: "models/marts/schema.yml:6:22",
    reason: null,
  });
});

Deno.test("what cannot keep its meaning is skipped, with the reason", async () => {
  const skipped = [
    ["not_null", /project's own macro/],
    ["shop.unique", /project's own macro/],
    [{ "dbt_utils.not_empty_string": null }, /redefines dbt_utils.not_empty_string/],
    [{ unique: { where: "day = __today__" } }, /get_where_subquery/],
    [{ unique: { fail_calc: "sum(n_records)" } }, /fail_calc/],
    [{ unique: { error_if: "=0" } }, /no upper limit/],
    [{ unique: { severity: "warn", warn_if: ">5", limit: 5 } }, /never warn or fail/],
    [{ unique: { severity: "{{ env_var('HOME') }}" } }, /env_var\("HOME"\)/],
    [{ unique: { severity: "{% include '/etc/hostname' %}" } }, /template not found/],
    [{
      unique: {
        severity: "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
      },
    }, /fuel/],
    [{ unique: { severity: "{{ var('loop') }}" } }, /refers to itself/],
    [{ unique: { ignore_case: true } }, /"ignore_case" has no equivalent/],
    [{ accepted_values: { values: "{{ statuses() }}" } }, /calls statuses\(\)/],
    [{ relationships: { to: "ref('draft')", field: "id" } }, /draft is ephemeral/],
    [{ "dbt_utils.accepted_range": { min_value: 2, max_value: 1 } }, /As a range test/],
    [{ "dbt_utils.expression_is_true": { expression: '= "x"' } }, /double quotes/],
    [{ "dbt_expectations.expect_column_values_to_match_regex": { regex: "\\mword" } }, /Java/],
  ];
  const disabled = [{ unique: { enabled: "{{ var('strict', false) | as_bool }}" } }, {
    relationships: { to: "ref('off')", field: "id" },
  }];
  using project = await imported("dbt", {
    "dbt_project.yml": { ...SETTINGS, vars: { loop: "{{ var('loop') }}" } },
    "macros/own.sql": "{% test not_null(model) %}{% macro default__test_not_empty_string() %}" +
      "{%- macro get_where_subquery(relation) -%}{# {% test unique() %} #}",
    "models/draft.sql": "{{ config(materialized='ephemeral') }}",
    "models/off.sql": "{{ config(enabled=false) }}",
    "tests/retired.sql": "{{ config(enabled=false) }} {{ gone() }}",
    ...model([...skipped.map(([test]) => test), ...disabled]),
  });
  deepEqual(project.found.map(({ status }) => status), [
    ...skipped.map(() => "skipped"),
    "disabled",
    "disabled",
    "disabled",
  ]);
  skipped.forEach(([, reason], index) => match(project.found[index].reason, reason));
  equal(project.text.match(/^# Skipped/gm).length, skipped.length);
});

Deno.test("quotes and patterns are read as the project's warehouse reads them", async () => {
  const tests = [
    { "dbt_utils.expression_is_true": { expression: `<> "b" || '\\\\'` } },
    { "dbt_expectations.expect_column_values_to_match_regex": { regex: "\\\\d*", flags: "i" } },
  ];
  const expected = {
    postgres: ["id <> `b` || '\\\\\\\\')", "pattern: '(?i)\\\\d*'"],
    snowflake: ["id <> `b` || '\\\\')", "pattern: '(?i)\\d*'"],
    databricks: [`id <> "b" || '\\\\')`, "regexp_extract(id, '\\\\d*', 0) <> ''"],
  };
  for (const [adapter, parts] of Object.entries(expected)) {
    using project = await imported("dbt", { ...model(tests), ...onAdapter(adapter) });
    for (const part of parts) ok(project.text.includes(part), `${part}\n${project.text}`);
  }
});

Deno.test("versions, aliases, snapshots and installed packages name their tables", async () => {
  const columns = [{ name: "id", tests: ["unique"] }];
  using project = await imported("dbt", {
    "dbt_project.yml": { ...SETTINGS, tests: { extras: { severity: "warn" } } },
    ...model(["unique"], {
      versions: [{ v: 1, columns: [{ include: "all", exclude: ["id"] }] }, { v: 2 }],
    }),
    "models/buyers.sql": "{{ config(\n  alias = 'people',\n  schema='crm') }}",
    "models/more.yml": {
      models: [{ name: "buyers", columns }],
      snapshots: [{ name: "history", columns }],
    },
    "snapshots/all.sql":
      "{% snapshot history %}{{ config(target_schema='past') }}{% endsnapshot %}",
    "tests/latest.sql":
      "select id, from {{ ref('orders') }} join {{ ref('orders', v=1) }} using (id)",
    "dbt_packages/extras/dbt_project.yml": { name: "extras" },
    "dbt_packages/extras/models/x.yml": { models: [{ name: "extra", columns }] },
  });
  const tests = (await project.list()).filter(({ name }) => !name.endsWith("_columns"));
  deepEqual(tests.map(({ name }) => name), [
    "buyers_id_unique",
    "extra_id_unique",
    "history_id_unique",
    "latest",
    "orders_v2_id_unique",
  ]);
  match(project.text, /\$\{crm_schema\}\.people\n/);
  match(project.text, /\$\{past_schema\}\.history\n/);
  match(project.text, /\.extra\n +on_violation: warn/);
  match(project.text, /select id from \S+\.orders_v2 join \S+\.orders_v1 /);
});

Deno.test("a folder's manifest is preferred, and alone it has no variables", async () => {
  const test = (name, kwargs) => ({
    name: `${name}_orders_id`,
    resource_type: "test",
    package_name: "shop",
    original_file_path: "models/a.yml",
    test_metadata: {
      name,
      kwargs: { model: "{{ get_where_subquery(ref('orders')) }}", column_name: '"Id"', ...kwargs },
    },
  });
  const files = {
    "dbt_project.yml": { ...SETTINGS, vars: { ids: ["a"] } },
    ...model(["is_not_in_the_manifest"]),
    "target/manifest.json": JSON.stringify({
      metadata: {
        dbt_schema_version: "https://schemas.getdbt.com/dbt/manifest/v12.json",
        project_name: "shop",
      },
      nodes: {
        a: {
          name: "orders",
          resource_type: "model",
          database: "lake",
          schema: "gold",
          alias: "orders",
        },
        b: test("accepted_values", { values: "{{ var('ids', ['b']) }}" }),
        c: test("accepted_values", { values: ["ONE"] }),
      },
      disabled: { d: [test("unique")] },
    }).replace('"ONE"', "1.0"),
  };
  using whole = await imported("dbt", files);
  deepEqual(whole.found.map(({ status }) => status), ["imported", "imported", "disabled"]);
  match(whole.text, /Id: \{ values: \[a\] \}[^]*Id IN \('1\.0'\)/);
  match(whole.read("substitutions/dev.yaml"), /catalog: lake\n +schema: gold/);
  using alone = await imported("dbt", { "m.json": files["target/manifest.json"] }, "m.json");
  match(alone.found[0].reason, /does not hold var\("ids"\)/);
});

Deno.test("contracts: older forms, nested columns, other files, and what cannot run", async () => {
  const orders = {
    name: "orders",
    physicalName: "orders_v1",
    properties: [
      { name: "id", physicalName: "Order Id", physicalType: "BIGINT", primaryKey: true },
      {
        name: "n",
        logicalTypeOptions: { minimum: 0, exclusiveMinimum: true, multipleOf: 0.05, format: "f32" },
      },
      {
        name: "who",
        relationships: [{ to: "b.yaml#/schema/p/properties/k" }, { to: "nowhere.id" }],
      },
      { name: "to", logicalType: "object", properties: [{ name: "zip", required: true }] },
      {
        name: "tags",
        logicalType: "array",
        logicalTypeOptions: { minItems: 1, uniqueItems: true },
        items: { required: true },
      },
    ],
    quality: [{ type: "text" }, { type: "custom", engine: "soda" }, {
      rule: "rowCount",
      mustBe: 2,
    }],
  };
  using project = await imported(
    "odcs",
    {
      "a.yaml": contract([orders], {
        apiVersion: "v3.0.2",
        servers: [{ type: "databricks", catalog: "lake", schema: "sales" }],
      }),
      "b.yaml": contract([{
        name: "people",
        id: "p",
        properties: [{ name: "key", id: "k", physicalType: "serial", logicalType: "integer" }],
      }]),
    },
    "a.yaml",
    "b.yaml",
  );
  deepEqual(project.found.filter(({ status }) => status === "skipped").map(({ name }) => name), [
    "orders_n_format",
    "orders_who_references",
    "orders_tags_type",
    "orders_tags_required",
    "orders_text",
    "orders_custom",
  ]);
  const row = (n, to, tags) => JSON.stringify({ "Order Id": n * 100, n, who: 1, to, tags });
  const results = await statuses(project, {
    "data/orders_v1.jsonl": `${row(0, null, ["a", "a"])}\n${row(0.15, { zip: "1" }, null)}\n`,
    "data/people.csv": "key\n1\n",
  });
  deepEqual(
    results.filter(({ status }) => status !== "pass").map(({ name, status }) =>
      `${name} ${status}`
    ),
    [
      "orders_v1_n_range fail",
      "orders_v1_tags_uniqueItems fail",
    ],
  );
});

Deno.test("any text reaches the tests unchanged", async () => {
  const random = new Random(15);
  const pieces = [
    "'",
    '"',
    "\\",
    "${a}",
    "%{a}",
    "{a}",
    "#",
    ": ",
    ", ",
    "\n",
    " ",
    "é",
    "😀",
    "\x85",
    "no",
    "null",
    "-",
    "]",
    "main.shop.x",
  ];
  const text = () =>
    `${random.pick(["", "x"])}${[1, 2, 3].map(() => random.pick(pieces)).join("")}x`;
  const values = [...new Set(Array.from({ length: 200 }, text))];
  const properties = [{
    name: "v",
    enum: values.map((value) => ({ value })),
    quality: [{
      metric: "missingValues",
      arguments: { missingValues: values },
      mustBe: values.length,
      description: values.join(),
    }],
  }];
  using project = await imported(
    "odcs",
    { "c.yaml": contract([{ name: "t", properties }]) },
    "c.yaml",
  );
  const results = await statuses(project, {
    "data/t.jsonl": values.map((v) => JSON.stringify({ v })).join("\n"),
  });
  deepEqual(results.map(({ status }) => status), ["pass", "pass", "pass"]);
});

Deno.test("many tables are spread over pipelines that Lakeflow accepts", async () => {
  const models = Array.from(
    { length: 520 },
    (_, i) => ({ name: `m${i}`, columns: [{ name: "id", tests: ["unique"] }] }),
  );
  using project = await imported("dbt", { "models/schema.yml": { models } });
  deepEqual([...new Set(project.text.match(/^pipeline: .*/gm))], [
    "pipeline: shop_tests",
    "pipeline: shop_tests_2",
  ]);
});

Deno.test("the summary, --strict, and a project that has files already", async () => {
  using source = new Project({
    "dbt_project.yml": SETTINGS,
    ...model(["unique", "is_even", { "dbt_utils.expression_is_true": { expression: "~ 'a'" } }]),
  });
  using project = new Project({ "substitutions/prod.yaml": "prod: {schema: mine}" });
  const first = await project.task("import", "dbt", source.root, "--strict");
  equal(first.code, 1);
  match(first.out, /^models\/schema.yml:\d+:\d+: skipped is_even_orders_id: There is no rule/m);
  match(first.out, /check dbt_utils_expression_is_true\w+: Its SQL does not parse as Spark's/);
  match(first.out, /No file defines 1 model, such as orders/);
  match(first.out, /3 tests · 2 imported · 1 skipped · 0 disabled/);
  succeeded(await project.task("validate", "--include-tests", "--env", "prod"));

  project.write({ "pipelines/shop_tests/orders.yaml": "mine" });
  const second = await project.task("import", "dbt", source.root);
  equal(second.code, 1);
  match(second.err, /would overwrite/);
  equal(project.read("pipelines/shop_tests/orders.yaml"), "mine");
});

Deno.test("a broken or foreign source gets a clear error, and nothing is written", async () => {
  const cases = [
    ["dbt", "missing", {}, /does not exist/],
    ["dbt", ".", {}, /has no dbt_project.yml/],
    ["dbt", ".", { "dbt_project.yml": SETTINGS }, /holds no test/],
    ["dbt", "a.json", { "a.json": "{" }, /is not valid JSON/],
    ["dbt", "a.json", {
      "a.json": { metadata: { dbt_schema_version: "/dbt/catalog/v1.json" }, nodes: {} },
    }, /not a dbt manifest/],
    [
      "dbt",
      ".",
      { "dbt_project.yml": SETTINGS, "models/a.yml": "models: [" },
      /models\/a.yml:\d+:\d+: error: Invalid YAML/,
    ],
    ["dbt", ".", { "dbt_project.yml": SETTINGS, ...model("unique") }, /"tests" must be a list/],
    [
      "dbt",
      ".",
      { "dbt_project.yml": SETTINGS, ...model([{ unique: null, severity: "warn" }]) },
      /indented below/,
    ],
    ["odcs", "a.yaml", { "a.yaml": SETTINGS }, /not an ODCS contract/],
    ["odcs", "a.yaml", { "a.yaml": { dataContractSpecification: "1.1.0" } }, /older Data Contract/],
    ["odcs", "a.yaml", { "a.yaml": contract([], { apiVersion: "v2.2.0" }) }, /3.0 to 3.2/],
    [
      "odcs",
      "a.yaml",
      { "a.yaml": contract([{ name: "t", properties: ["id"] }]) },
      /needs a "name"/,
    ],
  ];
  for (const [kind, path, files, message] of cases) {
    using source = new Project(files);
    using project = new Project();
    const { code, err } = await project.task("import", kind, source.path(path));
    equal(code, 1, err);
    match(err, message);
    doesNotMatch(err, /bug in Plumbline/);
    deepEqual(project.files(""), {});
  }
});
