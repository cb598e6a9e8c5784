import * as plumbline from "../../mod.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { Project, succeeded, task } from "../support/project.ts";
import { literally, Random, randomOptions } from "../support/random.ts";
import { assertRuffClean, python } from "./support/python.ts";

const { customSql, flowgroup, generate, parseFlowgroups, sqlValue } = plumbline;

Deno.test("arbitrary text in every field reaches Python and Spark unchanged", async () => {
  const random = new Random(1);
  const values = random.several(() => random.text(), 300);
  const byHand = ["'$${a}'", 'r"\\$${b}" -- $${c}\\'];
  const tests = Array.from({ length: 60 }, () => Object.entries(randomOptions(random)))
    .map((all) =>
      all.map(([builder, options]) =>
        plumbline[builder]({ ...options, name: options.name + builder })
      )
    );
  tests.push(
    ["spark", "dp", "class", "SparkSession", "1st", "l"].map((target) =>
      customSql({ name: target, target, sql: "SELECT 1" })
    ),
  );
  tests.push([
    customSql({
      sql: `SELECT ${[...values.map(sqlValue), ...byHand].join(", ")}`,
      filter: literally("'${' > ''"),
    }),
  ]);

  const models = tests.flatMap((actions, i) =>
    parseFlowgroups([flowgroup({ pipeline: "p", flowgroup: `f${i}`, actions })], {
      file: random.text(),
    })
  );
  const files = models.flatMap((model) => generate([model]));
  using project = new Project(Object.fromEntries(files.map(({ path, text }) => [path, text])));
  await assertRuffClean(project.root);

  const { result } = await python("read_back", {
    files: files.map(({ path }) => project.path(path)),
  });
  deepEqual(result.values, [...values, "${a}", "\\${b}"]);
  const expected = models.flatMap(({ actions }) => actions);
  equal(result.tables.length, expected.length);
  for (const [index, test] of expected.slice(0, -1).entries()) {
    const { comment, docstring, conditions, query } = result.tables[index];
    deepEqual([comment, docstring], [test.description, test.description]);
    // Inside a larger query, a closing semicolon has to go.
    const holds = (sql, text) =>
      ok(sql.includes(text.replace(/;$/, "")), `${text} is not in ${sql}`);
    for (const sql of [test.filter, test.sql].filter(Boolean)) holds(query, sql);
    for (const { name, expression } of test.expectations ?? []) holds(conditions[name], expression);
  }
});

Deno.test("ruff passes the generated example", async () => {
  using output = new Project();
  succeeded(await task(["generate", "--include-tests", "--output", output.root]));
  equal(Object.keys(output.files("")).filter((file) => file.endsWith(".py")).length, 3);
  await assertRuffClean(output.root);
});
