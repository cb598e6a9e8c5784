"""Turns the events of a pipeline update into one result for each expectation."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]

FLOW_ENDED = {"COMPLETED", "IDLE", "STOPPED", "SKIPPED", "EXCLUDED"}
FLOW_ACTIVE = {"QUEUED", "STARTING", "PLANNING", "RUNNING"}
UPDATE_ENDED = {"COMPLETED", "FAILED", "CANCELED"}


def dig(value: Any, *keys: str) -> Any:
    """Follow `keys`. Any level of an event may be JSON text, or missing."""
    for key in keys:
        value = decoded(value)
        value = value.get(key) if isinstance(value, dict) else None
    return value


def decoded(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) and value else value


def table_of(name: Any) -> str:
    return str(name or "").replace("`", "").lower().rpartition(".")[2]


class Flow:
    """What the latest attempt to build one test's table has shown."""

    def __init__(self, table: str, test: Json) -> None:
        self.table = table
        self.test = test
        self.start_attempt()

    def start_attempt(self) -> None:
        self.status = ""
        self.passed: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.tripped: list[str] = []

    def observe(self, status: str | None, counts: list[Json], error: Any) -> None:
        is_rerun = status in FLOW_ACTIVE and self.status in FLOW_ENDED
        is_retry = self.status == "FAILED" and status in {*FLOW_ACTIVE, "COMPLETED"}
        if is_rerun or is_retry:
            self.start_attempt()
        if status and self.status != "FAILED":
            self.status = status
        for count in counts:
            if table_of(count.get("dataset")) in ("", self.table):
                self.passed[count["name"]] += int(count.get("passed_records") or 0)
                self.failed[count["name"]] += int(count.get("failed_records") or 0)
        for exception in decoded(dig(error, "exceptions")) or []:
            self.tripped += self.tripped_by(exception)

    def tripped_by(self, exception: Any) -> list[str]:
        """Only names are taken from the error, since the rest of it is row data."""
        if "EXPECTATION_VIOLATION" not in str(exception):
            return []
        gates = [
            name for name, action in self.test["actions"].items() if action == "fail"
        ]
        pattern = r"Violated expectations: '(.*?)'(?:\.\s|\.?$)"
        listed = re.search(pattern, str(dig(exception, "message")), re.DOTALL)
        return [
            name for name in gates if not listed or f", {name}, " in f", {listed[1]}, "
        ]

    @property
    def has_ended(self) -> bool:
        """A flow that failed for another reason may be retried within its update."""
        return self.status in FLOW_ENDED or bool(self.tripped)

    def result(self, name: str, update_completed: bool) -> Json:
        passed, failed = self.passed[name], self.failed[name]
        is_whole = self.status in ("COMPLETED", "IDLE") or (
            update_completed and not self.has_ended
        )
        if failed or name in self.tripped:
            status = "FAIL"
        elif self.status == "FAILED":
            status = "NO_RESULT" if self.tripped else "ERROR"
        else:
            status = "PASS" if passed and is_whole else "NO_RESULT"
        if self.test["has_limit"] and passed + failed:
            # Every row but the marker is a violation, tolerated or not.
            passed, failed = 1, max(failed, passed + failed - 1)
        return {
            "test_id": self.test["test_id"],
            "flow_name": self.table,
            "expectation_name": name,
            "passed_records": passed,
            # A tripped flow stops at its first violation and counts nothing.
            "failed_records": max(failed, int(status == "FAIL")),
            "status": status,
            "collected_at": datetime.now(UTC).isoformat(),
        }


class Update:
    """The test flows of one pipeline update."""

    def __init__(self, tests: Json) -> None:
        self.flows = {table: Flow(table, test) for table, test in tests.items()}
        self.context = dict.fromkeys(("pipeline_id", "update_id", "pipeline_name"), "")
        self.state = ""
        self.seen: set[str] = set()

    def observe(self, event: Json) -> None:
        if event.get("id") in self.seen:
            return
        if event.get("id"):
            self.seen.add(event["id"])
        for key, known in self.context.items():
            self.context[key] = dig(event, "origin", key) or known
        state = dig(event, "details", "update_progress", "state")
        if state in UPDATE_ENDED:
            self.state = state

        progress = dig(event, "details", "flow_progress")
        counts = decoded(dig(progress, "data_quality", "expectations")) or []
        counts = [decoded(count) for count in counts]
        names = [dig(event, "origin", key) for key in ("flow_name", "dataset_name")]
        if not any(names):
            names = [count.get("dataset") for count in counts]
        for table in set(map(table_of, names)) & self.flows.keys():
            self.flows[table].observe(
                dig(progress, "status"), counts, event.get("error")
            )

    @property
    def is_over(self) -> bool:
        return bool(self.state) or all(flow.has_ended for flow in self.flows.values())

    def report(self) -> tuple[list[Json], Json]:
        """The results, and the context that goes with them."""
        results = [
            flow.result(name, self.state == "COMPLETED")
            for flow in self.flows.values()
            for name in flow.test["actions"]
        ]
        tripped = any(flow.tripped for flow in self.flows.values())
        state = self.state or ("FAILED" if tripped else "COMPLETED")
        return results, {**self.context, "terminal_state": state}
