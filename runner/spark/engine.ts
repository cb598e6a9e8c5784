// Executes the generated Python itself, through the stand-in for Lakeflow.
import { join } from "node:path";
import { $ } from "../subprocess.ts";
import { DefinitionError } from "../../dsl/source/diagnostic.ts";
import type { DataTest } from "../../dsl/model/model.gen.ts";
import { nameParts } from "../../dsl/sql/names.ts";
import { possibleTablesOf, tablesOf } from "../../dsl/model/reads.ts";
import { spark } from "../../generators/plan/dialect.ts";
import { flowgroupFile } from "../../generators/lakeflow/flowgroup_file.ts";
import { planTest } from "../../generators/plan/plan.ts";
import { SAMPLE_SIZE } from "../../generators/plan/check.ts";
import type { Engine, Outcome } from "../engine.ts";
import driver from "./driver.py" with { type: "text" };
import sample_catalog from "./sample_catalog.py" with { type: "text" };
import stand_in from "./stand_in.py" with { type: "text" };

export function sparkEngine(target: { remote: string } | { dataDir: string }): Engine {
  return async function* (tests: readonly DataTest[]): AsyncGenerator<Outcome> {
    const python = await findPython();
    const scratch = Deno.makeTempDirSync({ prefix: "plumbline-" });
    try {
      for (const [name, text] of Object.entries({ driver, sample_catalog, stand_in })) {
        Deno.writeTextFileSync(join(scratch, `${name}.py`), text);
      }
      // The address may hold a token, so it goes through standard input, not the command line.
      const request = {
        ..."remote" in target
          ? target
          : { tables: await sampleTables(target.dataDir, tests, scratch) },
        tests: tests.map(describe),
        sampleSize: SAMPLE_SIZE,
      };
      const log = $.path(scratch).join("log");
      const command = $`${python} driver.py`.cwd(scratch).stdinText(JSON.stringify(request)).stderr(
        log,
      ).noThrow();
      let answered = 0;
      for await (const line of command.linesIter()) {
        const answer = JSON.parse(line);
        if (answer.fatal) {
          throw new DefinitionError(answer.fatal.replace(/token=[^;\s]*/g, "token=…"));
        }
        answered++;
        yield answer;
      }
      if (answered < tests.length) {
        throw new DefinitionError(`Spark stopped early:\n${log.readTextSync().slice(-2000)}`);
      }
    } finally {
      Deno.removeSync(scratch, { recursive: true });
    }
  };
}

async function findPython(): Promise<string> {
  const name = Deno.env.get("PYSPARK_PYTHON") ||
    (Deno.build.os === "windows" ? "python" : "python3");
  const path = /[\\/]/.test(name) ? $.path(name).resolve().toString() : await $.which(name);
  if (path && $.path(path).existsSync()) return path;
  throw new DefinitionError(
    `--engine spark needs Python 3.10 or newer, and ${name} was not found. Install it (apt install python3 ` +
      "python3-pip, or brew install python), or name one in PYSPARK_PYTHON. Then: pip install 'pyspark>=4.1'",
  );
}

function describe(test: DataTest): object {
  const flowgroup = {
    pipeline: "local",
    flowgroup: "run",
    file: "run",
    sharedWithLhp: false,
    actions: [test],
  };
  return {
    python: flowgroupFile(flowgroup).text,
    offenders: planTest(test, spark).offenders,
    described: test.test_type === "schema_match" ? tablesOf(test).map(partsOf) : [],
  };
}

/** Spark gets the files as Parquet, so that both engines see the same types and values. */
async function sampleTables(
  dataDir: string,
  tests: readonly DataTest[],
  scratch: string,
): Promise<object[]> {
  const { exportParquet } = await import("../duckdb/engine.ts");
  const found = await exportParquet(
    dataDir,
    [...new Set(tests.flatMap(possibleTablesOf))],
    scratch,
  );
  return Object.entries(found).map(([name, table]) => ({ parts: partsOf(name), ...table }));
}

function partsOf(name: string): string[] {
  return nameParts(name).map(({ text }) => text.toLowerCase());
}
