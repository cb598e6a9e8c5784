import { setTimeout as sleep } from "node:timers/promises";
import { filesUnder } from "../../project/files.ts";
import { openSampleTables } from "../../runner/samples/sample_tables.ts";
import { sparkSession } from "../../runner/spark/session.ts";
import { deepEqual, doesNotMatch, equal, match, rejects } from "../support/assert.ts";
import { CLI, exec, group, Project, spawn, succeeded, task, unique } from "../support/project.ts";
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

Deno.test("--remote reads a Spark Connect server", async (t) => {
  using project = new Project(TESTS);
  const port = freePort();
  const script = `${import.meta.dirname}/support/connect_server.py`;
  const server = spawn(PYTHON, ["-B", script, String(port)], {
    cwd: project.root,
    env: { ...ENV, SPARK_CONNECT_AUTHENTICATE_TOKEN: "hunter2" },
    stdin: "piped",
    stderr: "null",
  });
  async function runAt(address) {
    const result = await run(project, ["--remote"], { ...ENV, SPARK_REMOTE: address });
    equal(result.code, 1, result.err);
    doesNotMatch(result.out + result.err, /hunter/);
    return result;
  }
  try {
    for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
      if (text.includes("ready")) break;
    }
    await t.step("its tables are checked", async () => {
      const { out } = await runAt(`sc://localhost:${port}/;token=hunter2`);
      const [repeats, absent, clean] = JSON.parse(out).tests;
      deepEqual([repeats.violations, repeats.sample.rows.sort()], [1, [["1", "a"], ["1", "b"]]]);
      match(absent.error, /`silver`.`absent` cannot be found/);
      equal(clean.status, "pass");
    });
    await t.step("no failure shows the token", async () => {
      match((await runAt(`sc://localhost:${port}/;token=hunter3`)).err, /refused the credentials/);
      match((await runAt(`sc://localhost:${port}/;token=hunter2==`)).err, /INVALID_CONNECT_URL/);
      match((await runAt(`sc://127.0.0.1:${freePort()}/;token=hunter2`)).err, /does not answer/);
    });
    await t.step("an argument may give the address", async () => {
      const { err } = await run(project, ["--remote", `sc://127.0.0.1:${port}`]);
      match(err, /refused the credentials/);
    });
  } finally {
    await server.stdin.close();
    await server.status;
  }
});

Deno.test("local Spark finds a query's tables wherever they stand", async () => {
  using project = new Project(TESTS);
  using samples = await openSampleTables(project.path("data"));
  Deno.env.set("PYSPARK_PYTHON", PYTHON);
  await using session = await sparkSession(samples);
  const described = (table) =>
    "SELECT count(*) FROM a.information_schema.columns " +
    `WHERE table_catalog = 'a' AND table_schema = 'b' AND table_name = '${table}'`;
  for (
    const sql of [
      "SELECT orders.id FROM a.b.orders WHERE '😀' <> '' AND id IN (SELECT id FROM A.B.ORDERS)",
      "SELECT * FROM (TABLE orders)",
      "SELECT n FROM orders AS o(n)",
      "SELECT * FROM b.orders TABLESAMPLE (1 ROWS)",
      "WITH orders AS (SELECT * FROM orders) SELECT * FROM orders",
      described("orders"),
      `SELECT 1 + (${described("absent")})`,
    ]
  ) deepEqual((await session.query(sql)).rows, [["1"]], sql);
  await rejects(session.query("TABLE absent"), /no sample data for the table absent/);
  await rejects(session.query("TABLE a.information_schema.columns"), /one table at a time/);
});

Deno.test("Ctrl-C leaves no copy of the sample data", async () => {
  const sql = "SELECT * FROM orders, range(1000000000000) AS r(n) WHERE sha(string(n)) = ''";
  using temporary = new Project();
  using project = new Project({
    ...TESTS,
    "pipelines/a.yaml": group([{ name: "endless", type: "test", test_type: "custom_sql", sql }]),
  });
  const args = [...CLI, "run", "--project", project.root, "--engine", "spark"];
  const child = spawn(Deno.execPath(), args, { env: { ...ENV, TMPDIR: temporary.root } });
  const output = child.output();
  const hasCopy = () => filesUnder(temporary.root, "").some((file) => file.endsWith(".parquet"));
  while (!hasCopy()) equal(await Promise.race([output, sleep(200)]), undefined);
  child.kill("SIGINT");
  equal((await output).signal, "SIGINT");
  deepEqual([...Deno.readDirSync(temporary.root)], []);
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
