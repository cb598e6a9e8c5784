import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { exec, group, Project, spawn, succeeded, task, unique } from "../support/project.ts";
import { ENV, PYTHON } from "./support/python.ts";

const TESTS = {
  "data/orders.csv": "id\n1\n",
  "pipelines/a.yaml": group([
    unique("repeats", { source: "spark_catalog.silver.orders" }),
    unique("absent", { source: "silver.absent" }),
    unique("clean", { source: "silver.orders", columns: ["note"] }),
  ]),
};

function run(project, args, env = ENV) {
  return task(["run", "--project", project.root, "--format", "json", ...args], { env });
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

Deno.test("--remote runs on the tables of a Spark Connect server", async () => {
  using project = new Project(TESTS);
  const port = freePort();
  const script = `${import.meta.dirname}/support/connect_server.py`;
  const server = spawn(PYTHON, ["-B", script, String(port)], {
    cwd: project.root,
    env: ENV,
    stdin: "piped",
    stderr: "null",
  });
  try {
    for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
      if (text.includes("ready")) break;
    }
    const { code, out, err } = await run(project, ["--remote", `sc://127.0.0.1:${port}`]);
    equal(code, 1, err);
    const [repeats, absent, clean] = JSON.parse(out).tests;
    deepEqual([repeats.violations, repeats.sample.rows.sort()], [1, [["1", "a"], ["1", "b"]]]);
    match(absent.error, /`silver`.`absent` cannot be found/);
    equal(clean.status, "pass");
  } finally {
    await server.stdin.close();
    await server.status;
  }
});

Deno.test("an absent server is an error that does not show the token", async () => {
  using project = new Project(TESTS);
  const { code, err } = await run(project, [
    "--remote",
    `sc://127.0.0.1:${freePort()}/;token=hunter2`,
  ]);
  equal(code, 1);
  match(err, /does not answer/);
  doesNotMatch(err, /hunter2/);
});

Deno.test("one sample file cannot stand for two tables of a test", async () => {
  const sql = (name, sql) => ({ name, type: "test", test_type: "custom_sql", sql });
  using project = new Project({
    ...TESTS,
    "pipelines/a.yaml": group([
      { name: "count", type: "test", test_type: "row_count", source: ["bronze.orders", "orders"] },
      {
        name: "schema",
        type: "test",
        test_type: "schema_match",
        source: "a.b.orders",
        reference: "a.c.orders",
      },
      sql("except", "SELECT * FROM bronze.orders EXCEPT SELECT * FROM silver.orders"),
      sql(
        "clause",
        "WITH orders AS (SELECT * FROM silver.orders) SELECT * FROM orders WHERE id < 0",
      ),
    ]),
  });
  for (const engine of ["spark", "duckdb"]) {
    const { tests } = JSON.parse((await run(project, ["--engine", engine])).out);
    deepEqual(tests.map(({ status, error }) => error?.match(/ambiguous/)?.[0] ?? status), [
      ...Array(3).fill("ambiguous"),
      "pass",
    ]);
  }
});

Deno.test("a missing pyspark or Java gets the install command", async () => {
  using project = new Project(TESTS);
  succeeded(await exec(PYTHON, ["-m", "venv", "--without-pip", project.path("bare")]));
  const withoutPyspark = await run(project, ["--engine", "spark"], {
    PYSPARK_PYTHON: project.path("bare/bin/python"),
  });
  match(withoutPyspark.err, /-m pip install 'pyspark>=4.1'/);
  const withoutJava = await run(project, ["--engine", "spark"], {
    ...ENV,
    JAVA_HOME: project.root,
  });
  match(withoutJava.err, /Java 17[^]*apt install/);
  deepEqual([withoutPyspark.code, withoutJava.code], [1, 1]);
});
