import { deepEqual, equal } from "../support/assert.ts";
import { Project, succeeded } from "../support/project.ts";

/** `‸` stands where a warning must point. */
const TABLES = `pipeline: p
flowgroup: tables
tables:
  - name: \${db}.orders
    key: id
    columns:
      amount: double
      address1: string
      home: struct<state:string>
      status: string
      line: int
      customer_id: {references: customers.‸emial}
    checks:
      typo: amount > 0 AND ‸amuont < 9
      other_columns: address2 LIKE 'amout' AND home.statu = 'x' AND discount > 0
      never: amount ‸!= NULL OR amount <=> NULL
      broken: amount > 0 ‸amount < 9
    tests:
      - {test_type: freshness, column: day, max_age: 1 day, group_by: [id, ‸staus]}
  - name: \${db}.customers
    columns: {email: string}
`;

const ACTIONS = `pipeline: p
flowgroup: actions
actions:
  - {name: a, type: test, test_type: uniqueness, source: "\${db}.orders", columns: ‸CustomerId}
  - {name: b, type: test, test_type: uniqueness, source: elsewhere, columns: amout}
  - name: c
    type: test
    test_type: custom_sql
    sql: |
      SELECT sum(o.‸amout) AS amounts, max(v:a.b::int) lines FROM \${db}.orders o
      QUALIFY rank() OVER (ORDER BY amounts) = 1
    expectations: [{name: e, expression: amounts > lines}]
  - name: d
    type: test
    test_type: custom_sql
    sql: >
      SELECT a FROM \${db}.t
      WHERE a = 1 AND a BETWEEN 1 ‸OR 2
`;

Deno.test("validate warns of SQL that does not parse and of misspelt columns, in place", async () => {
  const files = { "pipelines/actions.yaml": ACTIONS, "pipelines/tables.yaml": TABLES };
  using project = new Project({ "substitutions/dev.yaml": "dev: {db: lake.a}" });
  const expected = Object.entries(files).flatMap(([file, text]) => {
    project.write({ [file]: text.replaceAll("‸", "") });
    return text.split("\n").flatMap((line, index) =>
      line.includes("‸") ? `${file}:${index + 1}:${line.indexOf("‸") + 1}` : []
    );
  });
  const { err } = succeeded(await project.task("validate", "--include-tests"));
  deepEqual(err.match(/^\S+(?=: warning)/gm).sort(), expected.sort(), err);
  deepEqual(
    err.match(/(?<=Did you mean ")\w+/g).sort(),
    ["amount", "amount", "customer_id", "email", "status"],
  );
  equal(err.match(/cannot parse/g).length, 2);
});
