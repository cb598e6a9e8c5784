// A loopback server that holds its client to the documented Test Plans API.
import { deepEqual, equal, ok } from "../../support/assert.ts";

/** `fault` may answer a request first. The suite has two points for case 1, and one for each other. */
export function serveAzureDevOps(caseCount, fault = () => undefined) {
  const cases = [1, ...Array.from({ length: caseCount }, (_, i) => i + 1)];
  const points = cases.map((id, index) => ({ id: 5000 + index, testCase: { id: String(id) } }));
  const state = { runs: [], requests: [] };

  const answer = (call, query, body) => {
    const page = (items) => {
      const value = items.slice(Number(query.get("$skip"))).slice(
        0,
        Math.min(Number(query.get("$top")), 200),
      );
      return { count: value.length, value };
    };
    const run = state.runs.at(-1);
    switch (call) {
      case "GET Plans/7/Suites/8/points":
        return page(points);
      case "POST runs": {
        deepEqual([body.plan, body.automated, typeof body.name], [{ id: "7" }, true, "string"]);
        const results = body.pointIds.map((id, index) => (
          {
            id: 100000 + index,
            testPoint: { id: String(id) },
            testCase: points.find((point) => point.id === id).testCase,
          }
        ));
        return { id: state.runs.push({ state: "InProgress", results: results.reverse() }) };
      }
      case `GET Runs/${state.runs.length}/results`:
        return page(run.results);
      case `PATCH Runs/${state.runs.length}/results`:
        ok(
          body.length <= 200 &&
            body.every((each) => each.comment.length <= 1000 && each.state === "Completed"),
        );
        for (const each of body) Object.assign(run.results.find(({ id }) => id === each.id), each);
        return { count: body.length, value: body };
      case `PATCH runs/${state.runs.length}`:
        return Object.assign(run, body);
    }
    throw new Error(`No such call: ${call}`);
  };

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    const call = `${request.method} ${pathname.replace("/org/My%20Project/_apis/test/", "")}`;
    const body = JSON.parse(await request.text() || "null");
    state.requests.push({ call, time: performance.now() });
    if (request.headers.get("authorization") !== `Basic ${btoa(":hunter2")}`) {
      return new Response("<html>Sign in</html>", { status: 203 });
    }
    equal(searchParams.get("api-version"), "7.1");
    equal(request.headers.get("content-type"), "application/json");
    const init = fault(call, state.requests.filter((each) => each.call === call).length);
    return init?.status
      ? new Response("TF400733", init)
      : Response.json(answer(call, searchParams, body), init);
  });
  return Object.assign(server, state);
}
