// The tools that Plumbline is measured against, each in an environment of its own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { exec, succeeded } from "../support/project.ts";
import { CACHE, writingTo } from "./measure.ts";

const PACKAGES = {
  lhp: ["lakehouse-plumber==0.9.3"],
  soda: ["soda-core==4.28.0", "soda-duckdb==4.28.0", "duckdb==2.0.1"],
  dbt: ["dbt-core==1.11.17", "dbt-duckdb==1.12.0", "duckdb==2.0.1"],
};

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  LHP_TELEMETRY: "off",
  SODA_CORE_TELEMETRY_ENABLED: "false",
  DBT_SEND_ANONYMOUS_USAGE_STATS: "false",
};

/** A side that runs one of a peer's programs in `project`. It installs the peer if need be. */
export async function peer(name, project, program, ...args) {
  const bin = join(CACHE, name, "bin");
  const receipt = join(CACHE, name, PACKAGES[name].join(" "));
  if (!existsSync(receipt)) {
    succeeded(await exec("python3", ["-m", "venv", join(CACHE, name)]));
    succeeded(await exec(join(bin, "pip"), ["install", "--quiet", ...PACKAGES[name]]));
    Deno.writeTextFileSync(receipt, "");
  }
  return { argv: [join(bin, program), ...args], cwd: project.root, env: NO_TELEMETRY };
}

export async function lhp(project, command = "generate") {
  const side = await peer("lhp", project, "lhp", command, "--env", "dev", "--include-tests");
  return writingTo(project.path("generated"), side);
}
