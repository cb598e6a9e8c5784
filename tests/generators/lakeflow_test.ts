import { join } from "node:path";
import { generate, parseYaml } from "../../mod.ts";
import { plumbline, Project } from "../cli/in_process.ts";
import { deepEqual, equal, match, throws } from "../support/assert.ts";
import { group, REPOSITORY, succeeded, unique } from "../support/project.ts";

function datasetsOf(...flowgroups) {
  const files = generate(parseYaml(JSON.stringify({ flowgroups })));
  return files.flatMap(({ text }) =>
    [...text.matchAll(/^ {4}name="(.*)",$/gm)].map(([, name]) => name)
  );
}

Deno.test("the example's Python is as it was reviewed", async () => {
  using output = new Project();
  const example = join(REPOSITORY, "examples/shop");
  succeeded(
    await plumbline("generate", "--project", example, "--include-tests", "-o", output.root),
  );
  for (const file of ["orders.py", "silver.py"]) {
    const golden = Deno.readTextFileSync(join(REPOSITORY, "tests/fixtures/golden", file));
    equal(
      output.read(`shop_quality/${file}`),
      golden,
      `Review ${file}, and copy it to tests/fixtures/golden`,
    );
  }
});

Deno.test("per_table makes at most two datasets a source, and leaves other tests their own", () => {
  const actions = [
    unique("a"),
    unique("b", { source: "ORDERS", columns: ["n"], store_failures: true }),
    unique("warns", { source: "other.orders", on_violation: "warn" }),
    unique("aimed", { target: "mine" }),
    { name: "both", type: "test", test_type: "row_count", source: ["orders", "raw"] },
  ];
  deepEqual(datasetsOf(group(actions, { layout: "per_table" })), [
    "tmp_test_f__orders_violations",
    "tmp_test_f__orders_gate",
    "tmp_test_f__orders_2_violations",
    "mine",
    "tmp_test_both",
    "b_failures",
  ]);
});

Deno.test("a shared or published dataset cannot take another's name", () => {
  const shared = group([unique("a"), unique("b", { target: "tmp_test_f__orders_gate" })], {
    layout: "per_table",
  });
  const stored = group([
    unique("a", { store_failures: true }),
    unique("b", { target: "A_failures" }),
  ]);
  for (const flowgroup of [shared, stored]) {
    throws(() => datasetsOf(flowgroup), /would make the table/);
  }
});

Deno.test("a pipeline past Lakeflow's limits is refused, and many pipelines are not", () => {
  const tests = (count) => Array.from({ length: count }, (_, index) => unique(`t${index}`));
  equal(datasetsOf(group(tests(1000)), group(tests(1000), { pipeline: "q" })).length, 2000);
  throws(() => datasetsOf(group(tests(1001))), /1001 datasets.*per_table/);
  equal(datasetsOf(group(tests(1001), { layout: "per_table" })).length, 2);
  const beside = tests(501).map((test) =>
    group([test, { name: "l", type: "load" }], { flowgroup: test.name })
  );
  throws(() => datasetsOf(...beside), /1002 source files/);
});

Deno.test("a declared type makes a range one comparison", () => {
  const tables = [{ name: "orders", columns: { amount: { type: "decimal(12,2)", min: 0.5 } } }];
  const [{ text }] = generate(parseYaml(JSON.stringify(group(undefined, { tables }))));
  match(
    text,
    /^ {2}orders.amount IS NOT NULL AND orders.amount < 0.5 AS orders_amount_range_violated,$/m,
  );
});

Deno.test("only a scan too long for one Java method is compiled in parts", () => {
  const isSplit = (count) => {
    const columns = Object.fromEntries(
      Array.from({ length: count }, (_, i) => [`c${i}`, { min: 0, max: 9 }]),
    );
    const [{ text }] = generate(
      parseYaml(JSON.stringify(group(undefined, { tables: [{ name: "t", columns }] }))),
    );
    return text.includes("flag -> flag");
  };
  deepEqual([10, 40].map(isSplit), [false, true]);
});
