import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { group, unique } from "../support/project.ts";
import { serveAzureDevOps } from "./support/azure_devops.ts";
import { failure, flow, ReportingProject, update } from "./support/events.ts";
import { assertRuffClean } from "./support/python.ts";

const secrets = { "qa/token": "hunter2\n" };
const counted = (table, failed) => flow(table, "COMPLETED", { no_duplicates: [1, failed] });
const ONE_TEST = { "pipelines/a.yaml": group([unique("a", { test_id: 2 })]) };

function azure(server, settings = {}) {
  const base_url = `http://127.0.0.1:${server.addr.port}`;
  const config = {
    base_url,
    organization: "org",
    project: "My Project",
    plan_id: 7,
    suite_id: 8,
    token: "${secret:qa/token}",
  };
  return { provider: "azure_devops", config: { ...config, ...settings } };
}

Deno.test("Azure DevOps gets one run, in pages and batches, with one outcome a point", async () => {
  const many = Array.from({ length: 450 }, (_, i) => unique(`t${i + 1}`, { test_id: i + 1 }));
  const others = [unique("mapped", { test_id: "DQ-1" }), unique("stray", { test_id: 9999 })];
  using project = new ReportingProject({ "pipelines/a.yaml": group([...many, ...others]) });
  await using server = serveAzureDevOps(500);
  const events = [
    counted("t1", 0),
    counted("mapped", 3),
    failure("t2", "lost"),
    ...many.slice(3).map(({ name }) => counted(name, 0)),
  ];
  const { printed } = await project.send(azure(server, { test_cases: { "DQ-1": 1 } }), [
    ...events,
    update("FAILED"),
  ], { secrets });

  deepEqual(server.runs.map(({ state }) => state), ["Completed"]);
  const outcomes = server.runs[0].results.toReversed().map(({ testCase, outcome }) =>
    `${testCase.id} ${outcome}`
  );
  deepEqual(outcomes, [
    "1 Failed",
    "1 Failed",
    "2 Error",
    "3 NotExecuted",
    ...many.slice(3).map(({ test_id }) => `${test_id} Passed`),
  ]);
  match(printed, /'published': 451, 'failed': 1, 'cases_not_in_suite': \['9999'\]/);
  await assertRuffClean(project.path("generated"));
});

Deno.test("Azure DevOps faults", async (t) => {
  using project = new ReportingProject(ONE_TEST);
  const step = (name, fault, check, options = { secrets }) =>
    t.step(name, async () => {
      await using server = serveAzureDevOps(3, fault);
      const { printed } = await project.send(azure(server), [counted("a", 0)], options);
      doesNotMatch(printed, /hunter2|wrong/);
      check({ printed, states: server.runs.map(({ state }) => state), requests: server.requests });
    });
  const later = { "retry-after": "1" };
  const creations = (requests) => requests.filter(({ call }) => call === "POST runs");

  await step(
    "a 429 is sent again after Retry-After",
    (call, nth) => call === "POST runs" && nth === 1 ? { status: 429, headers: later } : {},
    ({ states, requests }) => {
      deepEqual(states, ["Completed"]);
      const [first, second] = creations(requests);
      ok(second.time - first.time >= 950);
    },
  );
  await step(
    "Retry-After on a 200 delays the next request",
    (call) => call === "POST runs" ? { headers: later } : {},
    ({ states, requests }) => {
      deepEqual(states, ["Completed"]);
      const [created] = creations(requests);
      ok(requests[requests.indexOf(created) + 1].time - created.time >= 950);
    },
  );
  await step(
    "a wait past the time budget ends the attempt",
    () => ({ status: 429, headers: { "retry-after": "30" } }),
    ({ printed, requests }) => {
      equal(requests.length, 1);
      match(printed, /would not fit/);
    },
  );
  await step(
    "creating a run is not repeated blindly",
    (call) => call === "POST runs" ? { status: 503 } : {},
    ({ printed, requests }) => {
      equal(creations(requests).length, 1);
      match(printed, /answered 503/);
    },
  );
  await step(
    "a run that cannot be filled is aborted",
    (call) => call.startsWith("PATCH Runs") ? { status: 500 } : {},
    ({ states }) => {
      deepEqual(states, ["Aborted"]);
    },
  );
  await step("the sign-in page is no success", () => ({}), ({ printed, states }) => {
    deepEqual(states, []);
    match(printed, /answered 203.*Check the token/);
  }, { secrets: { "qa/token": "wrong" } });
});

Deno.test("the webhook", async (t) => {
  using project = new ReportingProject(ONE_TEST);
  const post = async (answer) => {
    const requests = [];
    await using server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      async (request) => {
        requests.push({
          url: request.url,
          headers: new Headers(request.headers),
          body: await request.json(),
        });
        return answer(requests.length, request);
      },
    );
    const config = {
      url: "${secret:qa/url}",
      headers: { Authorization: "Bearer ${secret:qa/token}" },
    };
    const all = { ...secrets, "qa/url": `http://127.0.0.1:${server.addr.port}/hidden` };
    const { printed } = await project.send({ provider: "webhook", config }, [counted("a", 2)], {
      secrets: all,
    });
    doesNotMatch(
      printed + project.read("generated/dev/p/plumbline_reporting_hook.py"),
      /hunter2|hidden/,
    );
    return { printed, requests };
  };

  await t.step("posts the results with its headers, and recovers from a 503", async () => {
    const { printed, requests } = await post((nth) =>
      new Response(null, { status: nth === 1 ? 503 : 204 })
    );
    const [, { headers, body }] = requests;
    deepEqual([headers.get("authorization"), headers.get("idempotency-key")], [
      "Bearer hunter2",
      "u-1",
    ]);
    deepEqual([body.context.update_id, body.results[0].status, body.results[0].failed_records], [
      "u-1",
      "FAIL",
      2,
    ]);
    match(printed, /'published': 1/);
    await assertRuffClean(project.path("generated"));
  });
  await t.step("bounds its retries, repeats no refusal and follows no redirect", async () => {
    for (const [status, attempts] of [[500, 3], [400, 1], [302, 1]]) {
      const { printed, requests } = await post(() =>
        new Response(null, { status, headers: { location: "/other" } })
      );
      equal(requests.length, attempts);
      match(printed, new RegExp(`answered ${status}`));
    }
  });
  await t.step("gives up on an answer that trickles in", async () => {
    let timer;
    const trickle = () =>
      new ReadableStream({
        start: (body) => void (timer = setInterval(() => body.enqueue(new Uint8Array(1)), 200)),
        cancel: () => clearInterval(timer),
      });
    match((await post(() => new Response(trickle()))).printed, /did not answer within 7 s/);
  });
});
