import { writeYaml } from "../../dsl/source/yaml.ts";
import * as plumbline from "../../mod.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import { deno, group, Project, REPOSITORY, succeeded, unique } from "../support/project.ts";
import { Random, randomOptions } from "../support/random.ts";
import { randomFlowgroup, TOKENS } from "../support/random_tables.ts";

Deno.test("every type and declared tables survive convert both ways, and compile", async () => {
  const flowgroups = Array.from({ length: 6 }, (_, seed) => {
    const actions = Object.entries(randomOptions(new Random(seed)))
      .map(([builder, options]) =>
        plumbline[builder]({ ...options, name: builder + options.name })
      );
    const { declared, plain } = randomFlowgroup(new Random(seed), `tables${seed}`);
    return [
      group(actions, { pipeline: `p${seed}` }),
      declared,
      ...seed < 2 ? [{ ...plain, pipeline: `q${seed}` }] : [],
    ];
  }).flat();
  using project = new Project({ "a.yaml": writeYaml(JSON.parse(JSON.stringify(flowgroups))) });
  succeeded(await project.task("convert", project.path("a.yaml"), "-o", project.path("b.ts")));
  succeeded(await deno(["check", `--config=${REPOSITORY}/deno.json`, project.path("b.ts")]));
  const { out } = succeeded(await project.task("convert", project.path("b.ts")));
  const options = { tokens: TOKENS, file: "x" };
  const model = plumbline.parseFlowgroups(flowgroups, options);
  deepEqual(plumbline.parseYaml(project.read("a.yaml"), options), model);
  deepEqual(plumbline.parseYaml(out, options), model);
});

Deno.test("convert keeps a declared table's form, and the tokens in its values", async () => {
  const yaml = `pipeline: p
flowgroup: f
layout: per_test
tables:
  - name: \${db}.places
    key: [zip]
    columns:
      zip: string
  - name: \${db}.orders
    columns:
      zip: {type: string, references: '\${db}.places.zip'}
      state: {values: [open, '\${state}'], pattern: '%{shape}'}
    tests:
      - {test_type: not_empty}
`;
  using project = new Project({ "a.yaml": yaml });
  succeeded(await project.task("convert", "a.yaml", "-o", project.path("a.ts")));
  equal(
    project.read("a.ts").replace(/^import [^]*?;\n\n/, ""),
    `const placesTable = table("\${db}.places", { zip: column.string().key() });

const ordersTable = table("\${db}.orders", {
  zip: column.string().references(placesTable, "zip"),
  state: column.any().values(["open", withTokens("\${state}")]).pattern(withTokens("%{shape}")),
}, { tests: ({ name }) => [notEmpty({ source: name })] });

export default flowgroup({
  pipeline: "p",
  flowgroup: "f",
  layout: "per_test",
  tables: [placesTable, ordersTable],
});
`,
  );
  equal(succeeded(await project.task("convert", "a.ts")).out, yaml);
});

Deno.test("convert writes idiomatic TypeScript, with tokens unresolved and meaning kept", async () => {
  using project = new Project({
    "a.yaml": `pipeline: p
flowgroup: f
variables: {t: orders}
actions:
  - {name: 1, type: test, test_type: Uniqueness, source: "\${db}.%{t}", columns: no, on_violation: WARN}
  - name: q
    type: test
    test_type: custom_sql
    sql: |
      SELECT *
      FROM \${db}.t
    on_violation: warn
    expectations: [{name: none, expression: false}]
`,
  });
  equal(
    succeeded(await project.task("convert", "a.yaml")).out,
    `import { customSql, flowgroup, uniqueness } from "@plumbline/plumbline";

export default flowgroup({
  pipeline: "p",
  flowgroup: "f",
  variables: { t: "orders" },
  actions: [
    uniqueness({ name: "1", source: "\${db}.%{t}", columns: ["no"] }).onViolation("warn"),
    customSql({
      name: "q",
      sql: \`SELECT *
FROM \\\${db}.t
\`,
      expectations: [{ name: "none", expression: "false" }],
    }).onViolation("warn"),
  ],
});
`,
  );
});

Deno.test("convert loses nothing and overwrites nothing", async () => {
  using project = new Project({
    "mixed.yaml": group([{ name: "l", type: "load" }, unique("u", { colums: "x" })], {
      use_template: "t",
    }),
    "a.yaml": group([unique("u")]),
    "a.ts": "mine",
  });
  const refused = await project.task("convert", "mixed.yaml");
  deepEqual([refused.code, refused.out], [1, ""]);
  match(refused.err, /"use_template" has no TypeScript form[^]*Only tests[^]*"colums"/);
  equal((await project.task("convert", "a.yaml", "-o", project.path("a.ts"))).code, 1);
  equal(project.read("a.ts"), "mine");
});
