import { join } from "node:path";
import { exec, Project, REPOSITORY, succeeded } from "../../support/project.ts";

export const PYTHON = join(REPOSITORY, ".venv/bin/python");
export const RUFF = join(REPOSITORY, ".venv/bin/ruff");
export const ENV = {
  PYSPARK_PYTHON: PYTHON,
  SPARK_LOCAL_IP: "127.0.0.1",
  PYTHONPATH: join(REPOSITORY, "runner/spark"),
};

/** Calls `main` of a script. Gives its result and what it printed. */
export async function python(script, input, folder = import.meta.dirname) {
  using scratch = new Project({ "input.json": input });
  const call =
    `import json, ${script}; json.dump(${script}.main(json.load(open("input.json"))), open("output.json", "w"))`;
  const env = { ...ENV, PYTHONPATH: `${import.meta.dirname}:${folder}:${ENV.PYTHONPATH}` };
  const { out, err } = succeeded(
    await exec(PYTHON, ["-B", "-c", call], { cwd: scratch.root, env }),
  );
  return { result: JSON.parse(scratch.read("output.json")), printed: out + err };
}

/** Holds generated files to ruff's formatter and linter, with their default settings. */
export async function assertRuffClean(folder) {
  for (const args of [["format", "--diff"], ["check"]]) {
    succeeded(await exec(RUFF, [...args, "--no-cache", "."], { cwd: folder }));
  }
}
