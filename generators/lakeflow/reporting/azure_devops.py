# Records the results as one run in Azure DevOps Test Plans.

import json
from base64 import b64encode
from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

from .transport import Transport
from .updates import Json

BATCH = 200
COMMENT_LENGTH = 1000
# Gravest first: a case gets the gravest outcome among its results.
OUTCOMES = {
    "FAIL": "Failed",
    "ERROR": "Error",
    "NO_RESULT": "NotExecuted",
    "PASS": "Passed",
}


class TestPlans:
    def __init__(self, config: Json) -> None:
        login = b64encode(f":{config['token'].strip()}".encode()).decode()
        self.transport = Transport(
            {"Authorization": f"Basic {login}", "Accept": "application/json"}
        )
        parts = (quote(config[key], safe="") for key in ("organization", "project"))
        self.base = "/".join((config["base_url"].rstrip("/"), *parts, "_apis/test"))

    def call(
        self, method: str, path: str, body: Any = None, query: Json | None = None
    ) -> Any:
        url = f"{self.base}/{path}?{urlencode({**(query or {}), 'api-version': '7.1'}, safe='$')}"
        # Creating a run twice would leave two runs.
        answer = self.transport.send(method, url, body, repeatable=method != "POST")
        if answer.status == 200:
            with suppress(ValueError):
                return json.loads(answer.body)
        is_sign_in = answer.status in (200, 203, 302, 401, 403)
        hint = " Check the token, and its Test read and write scope." * is_sign_in
        raise RuntimeError(
            f"Azure DevOps answered {answer.status} to {method} {path}.{hint}"
        )

    def every(self, path: str) -> list[Json]:
        """The server may cap a page, so only an empty one marks the end."""
        items: list[Json] = []
        while page := self.call("GET", path, query={"$skip": len(items), "$top": 1000})[
            "value"
        ]:
            items += page
        return items


def publish(results: list[Json], config: Json, context: Json, spark: Any) -> Json:
    by_case: dict[str, list[Json]] = defaultdict(list)
    for result in results:
        case = config["test_cases"].get(result["test_id"], result["test_id"])
        by_case[str(int(case))].append(result)

    plans = TestPlans(config)
    points = plans.every(
        f"Plans/{config['plan_id']}/Suites/{config['suite_id']}/points"
    )
    cases = {str(point["id"]): str(point["testCase"]["id"]) for point in points}
    cases = {point: case for point, case in cases.items() if case in by_case}
    if not cases:
        raise LookupError(f"The suite holds none of the cases {', '.join(by_case)}.")
    run = {
        "name": f"{config.get('run_name', context['pipeline_name'])} {context['update_id']}".strip(),
        "plan": {"id": str(config["plan_id"])},
        "pointIds": list(map(int, cases)),
        "automated": True,
    }
    run_id = plans.call("POST", "runs", run)["id"]
    try:
        recorded = record(plans, run_id, cases, by_case)
    except Exception:
        with suppress(Exception):
            plans.call("PATCH", f"runs/{run_id}", {"state": "Aborted"})
        raise
    plans.call("PATCH", f"runs/{run_id}", {"state": "Completed"})
    published = sum(len(by_case[case]) for case in recorded)
    absent = sorted(by_case.keys() - recorded)
    return {
        "published": published,
        "failed": len(results) - published,
        "cases_not_in_suite": absent,
    }


def record(
    plans: TestPlans, run_id: int, cases: Json, by_case: dict[str, list[Json]]
) -> set[str]:
    """Fill in the run's pending results, and return the cases that have one."""
    updates = []
    recorded = set()
    for pending in plans.every(f"Runs/{run_id}/results"):
        point = str(pending.get("testPoint", {}).get("id"))
        case = cases.get(point) or str(pending["testCase"]["id"])
        updates.append({"id": pending["id"], **outcome_of(by_case[case])})
        recorded.add(case)
    for start in range(0, len(updates), BATCH):
        plans.call("PATCH", f"Runs/{run_id}/results", updates[start : start + BATCH])
    return recorded


def outcome_of(results: list[Json]) -> Json:
    ranked = sorted(results, key=lambda result: list(OUTCOMES).index(result["status"]))
    line = "{flow_name}.{expectation_name}: {status}, {failed_records} failed"
    comment = "\n".join(line.format(**result) for result in ranked)[:COMMENT_LENGTH]
    outcome = {
        "outcome": OUTCOMES[ranked[0]["status"]],
        "state": "Completed",
        "comment": comment,
    }
    return (
        outcome
        if ranked[0]["status"] == "PASS"
        else {**outcome, "errorMessage": comment}
    )
