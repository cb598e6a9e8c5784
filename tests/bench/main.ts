// Prints each benchmark as a Markdown table. Name some to run only those; add --small for a trial.
import { generate, mixed, validate } from "./generating.ts";
import { growth } from "./growth.ts";
import { reportFailure } from "./measure.ts";
import { example, queries, run, suite } from "./running.ts";

const BENCHMARKS = { generate, validate, mixed, queries, suite, run, example, growth };

const names = Deno.args.filter((argument) => argument !== "--small");
if (names.some((name) => !Object.hasOwn(BENCHMARKS, name))) {
  console.error(`usage: deno task bench [--small] [${Object.keys(BENCHMARKS).join(" | ")}]...`);
  Deno.exit(2);
}
for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
  console.log(`\n## ${name}`);
  const start = performance.now();
  await BENCHMARKS[name]().catch(reportFailure);
  console.error(`\n(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}
