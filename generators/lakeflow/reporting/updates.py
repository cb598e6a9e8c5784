# Turns the events of a pipeline update into one result for each expectation.

import json
import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any, NamedTuple

Json = dict[str, Any]

FLOW_ENDED = {"COMPLETED", "IDLE", "STOPPED", "SKIPPED", "EXCLUDED"}
FLOW_ACTIVE = {"QUEUED", "STARTING", "PLANNING", "RUNNING"}
UPDATE_ENDED = {"COMPLETED", "FAILED", "CANCELED"}
VIOLATED = re.compile(r"Violated expectations: '(.*?)'(?:\.\s|\.?$)", re.DOTALL)


class Reported(NamedTuple):
    """Where the events tell of one result."""

    test_id: str
    name: str
    dataset: str
    # The expectation whose failure means FAIL.
    verdict: str
    # The one that counts violations. Without it, every row but the marker is one.
    violations: str | None = None
    # The dataset that the verdict stops, if it is `fail`.
    gate: str | None = None
    # Its name there, if that is another.
    gate_verdict: str | None = None
    # Whether the dataset holds other tests' rows too.
    is_shared: bool = False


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
    """What the latest attempt to build one dataset has shown."""

    def __init__(self, gates: list[str]) -> None:
        self.gates = gates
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
            self.passed[count["name"]] += int(count.get("passed_records") or 0)
            self.failed[count["name"]] += int(count.get("failed_records") or 0)
        for exception in decoded(dig(error, "exceptions")) or []:
            self.tripped += self.tripped_by(exception)

    def tripped_by(self, exception: Any) -> list[str]:
        """Only names are taken from the error, since the rest of it is row data."""
        if "EXPECTATION_VIOLATION" not in str(exception):
            return []
        listed = VIOLATED.search(str(dig(exception, "message")))
        if not listed:
            return self.gates
        return [name for name in self.gates if f", {name}, " in f", {listed[1]}, "]

    @property
    def has_ended(self) -> bool:
        """A flow that failed for another reason may be retried within its update."""
        return self.status in FLOW_ENDED or bool(self.tripped)

    def rows(self, name: str) -> int:
        return self.passed[name] + self.failed[name]


class Update:
    """The test flows of one pipeline update."""

    def __init__(self, tests: list[Reported]) -> None:
        self.tests = tests
        self.flows = {test.dataset: Flow([]) for test in tests}
        for test in tests:
            if test.gate:
                gate = self.flows.setdefault(test.gate, Flow([]))
                gate.gates.append(test.gate_verdict or test.verdict)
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
            # A flow also lists the expectations of the views that it reads.
            own = [c for c in counts if table_of(c.get("dataset")) in ("", table)]
            self.flows[table].observe(dig(progress, "status"), own, event.get("error"))

    @property
    def is_over(self) -> bool:
        return bool(self.state) or all(map(self.is_decided, self.tests))

    def is_decided(self, test: Reported) -> bool:
        """Where there are no counts, only the gate can tell."""
        flow = self.flows[test.dataset]
        if test.gate and flow.status == "COMPLETED" and not flow.rows(test.verdict):
            return self.flows[test.gate].has_ended
        return flow.has_ended

    def status_of(self, test: Reported) -> str:
        flow, gate = self.flows[test.dataset], self.flows.get(test.gate or "")
        is_whole = flow.status in ("COMPLETED", "IDLE") or (
            self.state == "COMPLETED" and not flow.has_ended
        )
        if flow.failed[test.verdict]:
            return "FAIL"
        if flow.passed[test.verdict] and is_whole and flow.status != "FAILED":
            return "PASS"
        if gate and (test.gate_verdict or test.verdict) in gate.tripped:
            return "FAIL"
        if flow.status == "FAILED":
            return "NO_RESULT" if flow.tripped else "ERROR"
        is_through = gate and gate.status == flow.status == "COMPLETED"
        return "PASS" if is_through else "NO_RESULT"

    def result_of(self, test: Reported) -> Json:
        flow, status = self.flows[test.dataset], self.status_of(test)
        passed = flow.passed[test.verdict]
        if test.violations is None:
            failed = max(flow.failed[test.verdict], flow.rows(test.verdict) - 1)
        else:
            failed = flow.failed[test.violations]
        if test.violations is None or test.is_shared:
            # The other rows that passed are tolerated violations, or another test's.
            passed = min(flow.rows(test.verdict), 1)
        return {
            "test_id": test.test_id,
            "flow_name": test.dataset,
            "expectation_name": test.name,
            "passed_records": passed,
            # A tripped flow stops at its first violation and counts nothing.
            "failed_records": max(failed, int(status == "FAIL")),
            "status": status,
            "collected_at": datetime.now(UTC).isoformat(),
        }

    def report(self) -> tuple[list[Json], Json]:
        """The results, and the context that goes with them."""
        # The gate of a shared dataset has yet to trip.
        stops = any(flow.tripped for flow in self.flows.values()) or any(
            test.is_shared and test.gate and self.status_of(test) == "FAIL"
            for test in self.tests
        )
        state = self.state or ("FAILED" if stops else "COMPLETED")
        results = [self.result_of(test) for test in self.tests]
        return results, {**self.context, "terminal_state": state}
