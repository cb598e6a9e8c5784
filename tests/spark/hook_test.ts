import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { group, unique } from "../support/project.ts";
import { failure, flow, ReportingProject, tripped, update } from "./support/events.ts";
import { assertRuffClean } from "./support/python.ts";

const RULES = [{ name: "x", expression: "x" }, { name: "xy", expression: "y" }];
const OWN = { module_path: "provider.py", function_name: "publish" };
const FILES = {
  "pipelines/a.yaml": group([
    unique("a", { test_id: 1 }),
    {
      name: "B",
      type: "test",
      test_type: "custom_expectations",
      source: "t",
      expectations: RULES,
      test_id: 2,
    },
    unique("unreported"),
  ]),
  "provider.py": `import json
def publish(*, results, config, context, spark):
    print("published", json.dumps({"results": results, "config": config, "context": context}))
    return {"published": len(results), "failed": 0}
`,
};

/** Each call of the provider, with the index of the event that caused it. */
function callsIn(printed) {
  return [...printed.matchAll(/^event (\d+)\npublished (.*)/gm)].map(([, at, call]) => ({
    at: Number(at),
    ...JSON.parse(call),
  }));
}

const a = (passed, failed, status = "COMPLETED") =>
  flow("a", status, { no_duplicates: [passed, failed] });
const b = flow("b", "COMPLETED", { x: [1, 0], xy: [1, 0] });
const asText = (event) => ({
  ...event,
  details: JSON.stringify(event.details),
  error: JSON.stringify(event.error),
});
const renamed = (event, origin) => ({ ...event, origin: { update_id: "u-1", ...origin } });
const upstream = structuredClone(a(1, 0));
upstream.details.flow_progress.data_quality.expectations.push({
  name: "no_duplicates",
  dataset: "v",
  passed_records: 0,
  failed_records: 9,
});

/** The events up to the one that must publish, then the three results. */
const SEQUENCES = {
  "pass": [[a(1, 0), flow("unreported", "RUNNING"), b], "PASS 1/0, PASS 1/0, PASS 1/0"],
  "warn": [[b, a(1, 2)], "FAIL 1/2, PASS 1/0, PASS 1/0"],
  "tripped": [[a(1, 0), tripped("b", "xy")], "PASS 1/0, NO_RESULT 0/0, FAIL 0/1"],
  "several tripped": [[a(1, 0), tripped("b", "x, xy")], "PASS 1/0, FAIL 0/1, FAIL 0/1"],
  "tripped, unnamed": [
    [b, failure("a", "[EXPECTATION_VIOLATION.VERBOSITY_NONE] failed")],
    "FAIL 0/1, PASS 1/0, PASS 1/0",
  ],
  "tripped upstream": [
    [b, tripped("a", "other"), update("FAILED")],
    "ERROR 0/0, PASS 1/0, PASS 1/0",
  ],
  "other failure": [
    [b, a(1, 0, "RUNNING"), failure("a", "ROW DATA"), update("FAILED")],
    "ERROR 1/0, PASS 1/0, PASS 1/0",
  ],
  "no metrics": [
    [flow("a", "COMPLETED"), flow("b", "COMPLETED", { x: [0, 0] })],
    "PASS 0/0, PASS 0/0, PASS 0/0",
  ],
  "never ran": [
    [flow("a", "SKIPPED"), update("STOPPING"), update("FAILED")],
    "NO_RESULT 0/0, NO_RESULT 0/0, NO_RESULT 0/0",
  ],
  "cancelled midway": [
    [b, a(1, 0, "RUNNING"), update("CANCELED")],
    "NO_RESULT 1/0, PASS 1/0, PASS 1/0",
  ],
  "micro-batches": [
    [b, a(1, 2, "RUNNING"), a(3, 4, "RUNNING"), flow("a", "COMPLETED")],
    "FAIL 4/6, PASS 1/0, PASS 1/0",
  ],
  "sent twice": [
    [b, ...Array(2).fill({ ...a(1, 2, "RUNNING"), id: "e" }), flow("a", "COMPLETED")],
    "FAIL 1/2, PASS 1/0, PASS 1/0",
  ],
  "flow retried": [
    [b, a(1, 2, "RUNNING"), failure("a", "lost"), flow("a", "STARTING"), a(1, 2)],
    "FAIL 1/2, PASS 1/0, PASS 1/0",
  ],
  "tripped on each retry": [[
    tripped("a", "no_duplicates"),
    flow("a", "STARTING"),
    tripped("a", "no_duplicates"),
    b,
  ], "FAIL 0/1, PASS 1/0, PASS 1/0"],
  "details as text": [
    [b, tripped("a", "no_duplicates")].map(asText),
    "FAIL 0/1, PASS 1/0, PASS 1/0",
  ],
  "other names": [
    [renamed(a(1, 0), { dataset_name: "`dev`.`TMP_TEST_A`" }), renamed(b, {})],
    "PASS 1/0, PASS 1/0, PASS 1/0",
  ],
  "an upstream view's rule": [[b, upstream], "PASS 1/0, PASS 1/0, PASS 1/0"],
};

/** A sequence may end with the `terminal_state` to expect. */
async function assertPublished(project, sequences) {
  const events = [null, {}, { event_type: "flow_progress", details: "{" }];
  const expected = Object.entries(sequences).map(([update_id, [sequence, results]]) => {
    const inUpdate = (event) => ({ ...event, origin: { ...event.origin, update_id } });
    const at = events.push(...sequence.map(inUpdate)) - 1;
    events.push(...[b, update("COMPLETED")].map(inUpdate));
    return [update_id, at, results];
  });
  const { printed } = await project.send(OWN, events);
  const summary = ({ status, passed_records, failed_records }) =>
    `${status} ${passed_records}/${failed_records}`;
  deepEqual(
    callsIn(printed).map((
      { context, at, results },
    ) => [context.update_id, at, results.map(summary).join(", ")]),
    expected,
  );
  for (const { context: { update_id, terminal_state } } of callsIn(printed)) {
    equal(terminal_state, sequences[update_id][2] ?? terminal_state);
  }
  doesNotMatch(printed, /ROW DATA/);
}

Deno.test("each update is published once, as soon as its test flows have ended", async () => {
  using project = new ReportingProject(FILES);
  await assertPublished(project, SEQUENCES);
});

Deno.test("a provider written for LHP gets its fields, with tokens and secrets resolved", async () => {
  using project = new ReportingProject({
    ...FILES,
    "provider.py": `${
      FILES["provider.py"]
    }lake = "mine"\nassert (f"{lake} \${lake}", "{lake} {x}") == ("mine dev", "dev {x}")\n`,
    "config.yaml":
      'table: "${lake}.t"\nauth: ["Bearer ${secret:key}"]\nverify: False\nwait: 1.50\nday: 2024-01-01\nzip: 007',
    "substitutions/dev.yaml":
      "dev: {lake: dev}\nsecrets: {default_scope: main, scopes: {main: main_dev}}",
  });
  const secrets = { "main_dev/key": "hunter2" };
  const { printed } = await project.send({ ...OWN, config_file: "config.yaml" }, [a(1, 2), b], {
    secrets,
  });
  const [{ results: [{ collected_at, ...result }], config, context }] = callsIn(printed);
  deepEqual(result, {
    test_id: "1",
    flow_name: "tmp_test_a",
    expectation_name: "no_duplicates",
    passed_records: 1,
    failed_records: 2,
    status: "FAIL",
  });
  match(collected_at, /^\d{4}-.*\+00:00$/);
  deepEqual(context, {
    pipeline_id: "p-1",
    update_id: "u-1",
    pipeline_name: "qa",
    terminal_state: "COMPLETED",
  });
  deepEqual(config, {
    table: "dev.t",
    auth: ["Bearer hunter2"],
    verify: false,
    wait: 1.5,
    day: "2024-01-01",
    zip: "007",
  });
  await assertRuffClean(project.path("generated"));
});

Deno.test("a provider's failure is logged without secrets, and breaks nothing", async () => {
  using project = new ReportingProject(FILES);
  const reporting = { ...OWN, config: { token: "${secret:s/k}" } };
  for (
    const [provider, secrets, logged] of [
      [
        "def publish(config, **_): raise ValueError(config)",
        { "s/k": "hunter2\\" },
        /publishing failed: ValueError.*REDACTED/,
      ],
      ["def publish(config, **_): return config", { "s/k": "hunter2" }, /update u-1: .*REDACTED/],
      ["def publish(:", { "s/k": "hunter2" }, /publishing failed: SyntaxError/],
      ["def publish(): pass", {}, /reading secrets failed/],
    ]
  ) {
    project.write({ "provider.py": provider });
    const { printed } = await project.send(reporting, [a(1, 0), b], { secrets });
    match(printed, logged);
    doesNotMatch(printed, /hunter2/);
  }
});

Deno.test("without counts, a warning has no result", async () => {
  const warning = unique("a", { test_id: 1, on_violation: "warn" });
  using project = new ReportingProject({ ...FILES, "pipelines/a.yaml": group([warning]) });
  const { printed } = await project.send(OWN, [flow("a", "COMPLETED")]);
  deepEqual(callsIn(printed)[0].results.map(({ status }) => status), ["NO_RESULT"]);
});

Deno.test("per_table results come from the first dataset, or without counts from the gate", async () => {
  const actions = [
    unique("stops", { test_id: 1 }),
    unique("warns", { test_id: 2, on_violation: "warn" }),
    unique("limited", { test_id: 3, max_violations: 5 }),
  ];
  using project = new ReportingProject({
    ...FILES,
    "pipelines/a.yaml": group(actions, { layout: "per_table" }),
  });
  await project.generate();
  const [first, gate] = project.read("generated/dev/p/f.py").matchAll(/name="(\w+)"/g)
    .map(([, name]) => (event) => renamed(event, { flow_name: name }));
  const counted = (stops, warns, limited, exceeded) => {
    const failed = { stops, warns, limited, "limit of limited: no_duplicates": exceeded };
    const expectations = Object.entries(failed)
      .map(([name, n]) => ({ name, passed_records: 20 - n, failed_records: n }));
    const details = { flow_progress: { status: "COMPLETED", data_quality: { expectations } } };
    return first({ event_type: "flow_progress", details });
  };
  const completed = flow("", "COMPLETED");
  await assertPublished(project, {
    "passed": [[counted(0, 0, 0, 0)], "PASS 1/0, PASS 1/0, PASS 1/0", "COMPLETED"],
    "tolerated": [[counted(0, 3, 5, 0)], "PASS 1/0, FAIL 1/3, PASS 1/5", "COMPLETED"],
    "failed": [[counted(2, 0, 6, 1)], "FAIL 1/2, PASS 1/0, FAIL 1/6", "FAILED"],
    "no counts": [[first(completed), gate(completed)], "PASS 0/0, NO_RESULT 0/0, PASS 0/0"],
    "no counts, and tripped": [
      [first(completed), gate(tripped("", "stop on stops"))],
      "FAIL 0/1, NO_RESULT 0/0, NO_RESULT 0/0",
    ],
    "no counts, and no gate": [
      [first(completed), update("CANCELED")],
      "NO_RESULT 0/0, NO_RESULT 0/0, NO_RESULT 0/0",
    ],
    "broken": [
      [first(failure("", "lost")), gate(flow("", "SKIPPED")), update("FAILED")],
      "ERROR 0/0, ERROR 0/0, ERROR 0/0",
    ],
  });
});

Deno.test("two hooks can share a pipeline, and its file of results", async () => {
  using project = new ReportingProject({
    "pipelines/a.yaml": group([unique("a", { test_id: "a" })]),
    "pipelines/c.yaml": group([unique("c", { test_id: "c" })], { pipeline: "q" }),
  });
  const events = [a(1, 2), flow("c", "COMPLETED", { no_duplicates: [1, 3] })];
  await project.send({ provider: "delta", config: { volume: project.path("volume") } }, events);
  const rows = JSON.parse(project.read("volume/u-1.json"));
  deepEqual(rows.map((row) => row.test_id + row.failed_records), ["a2", "c3"]);
});

Deno.test("the delta provider creates its table, appends to it, and writes a file an update", async () => {
  using project = new ReportingProject(FILES);
  const config = { table: "default.audit", volume: project.path("volume") };
  const events = [a(1, 2), b, update("FAILED", "u-2")];
  const { result } = await project.send({ provider: "delta", config }, events, {
    table: config.table,
  });
  const summary = (rows) =>
    rows.map((row) =>
      `${row.update_id} ${row.expectation_name} ${row.status} ${row.failed_records}`
    ).sort();
  const first = ["u-1 no_duplicates FAIL 2", "u-1 x PASS 0", "u-1 xy PASS 0"];
  equal(result.format, "delta");
  deepEqual(summary(result.rows.map((row) => JSON.parse(row))), [
    ...first,
    ...["no_duplicates", "x", "xy"].map((name) => `u-2 ${name} NO_RESULT 0`),
  ]);
  deepEqual(Object.keys(project.files("volume")), ["u-1.json", "u-2.json"]);
  deepEqual(summary(JSON.parse(project.read("volume/u-1.json"))), first);
  await assertRuffClean(project.path("generated"));
});
