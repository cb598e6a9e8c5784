"""Stands in for Lakeflow's `pyspark.pipelines`, whose open-source edition has no expectations.

It executes generated files unchanged, holds them to the documented signatures, and runs updates.
"""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import pyspark
from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

Json = dict[str, Any]

STORED = {
    "name": str,
    "comment": str,
    "spark_conf": dict,
    "table_properties": dict,
    "path": str,
    "partition_cols": list,
    "cluster_by_auto": bool,
    "cluster_by": list,
    "schema": object,
    "row_filter": str,
    "private": bool,
}
OPTIONS = {
    # `temporary` is the older name of `private`, and only `table` ever had it.
    "table": STORED | {"temporary": bool},
    "materialized_view": STORED | {"refresh_policy": str},
}
REFRESH_POLICIES = ("auto", "incremental", "incremental_strict", "full")
ACTIONS = {"": "warn", "_or_drop": "drop", "_or_fail": "fail"}


@dataclass
class Dataset:
    """What the decorators say of one function."""

    query: Callable[[], Any]
    name: str = ""
    kind: str = ""
    options: Json = field(default_factory=dict)
    conditions: dict[str, str] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)


@dataclass
class Outcome:
    """How a flow ended. The counts are there even if it `tripped`, unlike in its events."""

    status: str
    rows: int = 0
    failed: dict[str, int] = field(default_factory=dict)
    # The `fail` expectations that the first bad row breaks.
    tripped: list[str] = field(default_factory=list)
    error: str = ""


class Pipeline:
    """`spark` answers the queries, and `secrets` maps "scope/key" to a value."""

    def __init__(self, spark: Any = None, secrets: Json | None = None) -> None:
        self.spark = spark
        self.dbutils = Dbutils(secrets or {})
        self.datasets: dict[str, Dataset] = {}
        self.hooks: dict[str, Callable[[Json], None]] = {}
        self.events: list[Json] = []

    def load(self, *paths: str | Path, any_order: bool = False) -> "Pipeline":
        """Execute source files, or every one in a folder. LHP's decorators need `any_order`."""
        api = {kind: partial(self._dataset, kind) for kind in OPTIONS}
        module: Any = SimpleNamespace(
            **api,
            **expectation_decorators(any_order),
            on_event_hook=self._on_event_hook,
        )
        sys.modules["pyspark.pipelines"] = vars(pyspark)["pipelines"] = module
        for path in map(Path, paths):
            for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
                namespace = {"__name__": "__main__", "dbutils": self.dbutils}
                exec(compile(file.read_bytes(), file, "exec"), namespace)  # noqa: S102
        for dataset in self.datasets.values():
            dataset.query.__globals__["spark"] = self.spark
        return self

    def _dataset(self, kind: str, /, **options: Any) -> Callable[[Any], Dataset]:
        for key, value in options.items():
            if not isinstance(value, OPTIONS[kind].get(key, ())):
                raise TypeError(f"{kind}() does not take {key}={value!r}.")
        if options.get("refresh_policy", "auto") not in REFRESH_POLICIES:
            raise ValueError(f"refresh_policy is one of {REFRESH_POLICIES}.")

        def register(decorated: Any) -> Dataset:
            dataset = as_dataset(decorated)
            dataset.name = options.get("name", dataset.query.__name__)
            dataset.kind, dataset.options = kind, options
            if _key(dataset.name) in self.datasets:
                raise ValueError(f"Cannot redefine dataset {dataset.name}.")
            self.datasets[_key(dataset.name)] = dataset
            return dataset

        return register

    def _on_event_hook(
        self, hook: Any = None, *, max_allowable_consecutive_failures: int | None = None
    ) -> Any:
        if hook is None:
            return self._on_event_hook
        if hook.__name__ in self.hooks:
            raise ValueError(f"There are two event hooks named {hook.__name__}.")
        self.hooks[hook.__name__] = hook
        return hook

    def update(
        self, update_id: str = "u", format: str = "parquet"
    ) -> dict[str, Outcome]:
        """Store each dataset once, after those that it reads, and tell the hooks.

        A dataset that cannot be analysed fails alone here. In Lakeflow it stops every flow.
        """
        reads = {key: self._reads(dataset) for key, dataset in self.datasets.items()}
        read = set().union(*reads.values())
        outcomes: dict[str, Outcome] = {}
        with TemporaryDirectory() as storage:
            for index, key in enumerate(TopologicalSorter(reads).static_order()):
                dataset, path = self.datasets[key], f"{storage}/{index}"
                if any(outcomes[other].status != "COMPLETED" for other in reads[key]):
                    outcomes[key] = Outcome("SKIPPED")
                else:
                    self._emit(update_id, _flow_event(key, Outcome("RUNNING")))
                    try:
                        outcomes[key] = build(dataset, path, format, key in read)
                    except Exception as error:  # noqa: BLE001
                        outcomes[key] = Outcome("FAILED", error=str(error)[:1000])
                self._emit(update_id, _flow_event(key, outcomes[key]))
        is_whole = all(each.status == "COMPLETED" for each in outcomes.values())
        details = {"update_progress": {"state": "COMPLETED" if is_whole else "FAILED"}}
        self._emit(update_id, {"event_type": "update_progress", "details": details})
        return outcomes

    def _reads(self, dataset: Dataset) -> set[str]:
        """The datasets that a query names, as Spark's own parser sees it."""
        namespace, texts = dataset.query.__globals__, list[str]()
        namespace["spark"] = SimpleNamespace(sql=texts.append)
        try:
            dataset.query()
            parser = pyspark.sql.SparkSession.active()._jsparkSession.sessionState()
            plans = "".join(parser.sqlParser().parsePlan(t).toString() for t in texts)
        except Exception:  # noqa: BLE001
            return set()  # Building it will give the error.
        finally:
            namespace["spark"] = self.spark
        names = re.findall(r"'UnresolvedRelation \[(.*?)\]", plans)
        return {_key(name.replace(", ", ".")) for name in names} & self.datasets.keys()

    def _emit(self, update_id: str, event: Json) -> None:
        origin = {"pipeline_id": "p", "pipeline_name": "p", "update_id": update_id}
        self.events.append(event | {"origin": origin | event.get("origin", {})})
        for hook in self.hooks.values():
            hook(self.events[-1])


def build(
    dataset: Dataset, path: str, format: str = "parquet", is_read: bool = False
) -> Outcome:
    """Write a dataset, and count its expectations in the same pass."""
    rows: DataFrame = dataset.query()
    broken = {
        name: ~F.coalesce(F.expr(sql), F.lit(False))
        for name, sql in dataset.conditions.items()
    }

    def broken_by(action: str) -> Any:
        names = (name for name in broken if dataset.actions[name] == action)
        found = (F.when(broken[name], F.lit(name)) for name in names)
        return F.array_compact(F.array(*found).cast("array<string>"))

    actions = set(dataset.actions.values())
    counts = [F.count("*"), *map(F.count_if, broken.values())]
    if "fail" in actions:
        gates = broken_by("fail")
        counts.append(F.first(F.when(F.size(gates) > 0, F.to_json(gates)), True))
    observation = Observation()
    kept = rows.observe(observation, *(n.alias(f"n{i}") for i, n in enumerate(counts)))
    if "drop" in actions:
        kept = kept.where(F.size(broken_by("drop")) == 0)
    properties = dataset.options.get("table_properties", {})
    kept.write.format(format).mode("overwrite").options(**properties).save(path)
    if is_read:
        reader = rows.sparkSession.read.format(format)
        stored = reader if format == "delta" else reader.schema(rows.schema)
        stored.load(path).createOrReplaceTempView(dataset.name)

    total, *failed = (observation.get[f"n{i}"] for i in range(len(counts)))
    tripped = json.loads(failed.pop() or "[]") if "fail" in actions else []
    status = "FAILED" if tripped else "COMPLETED"
    return Outcome(status, total, dict(zip(broken, failed)), tripped)


def expectation_decorators(any_order: bool = False) -> Json:
    """`expect`, `expect_all`, and their `_or_drop` and `_or_fail` forms."""

    def every(action: str, expectations: dict[str, str]) -> Callable[[Any], Dataset]:
        def attach(decorated: Any) -> Dataset:
            dataset = as_dataset(decorated)
            if dataset.kind and not any_order:
                raise TypeError("Expectations go below the dataset's decorator.")
            for name, condition in expectations.items():
                if not (isinstance(name, str) and isinstance(condition, str)):
                    raise TypeError("An expectation is a name and a SQL condition.")
                if name in dataset.conditions:
                    raise ValueError(f"There are two expectations named {name}.")
                dataset.conditions[name], dataset.actions[name] = condition, action
            return dataset

        return attach

    def one(action: str, name: str, inv: str) -> Callable[[Any], Dataset]:
        return every(action, {name: inv})

    return {
        prefix + suffix: partial(decorator, action)
        for prefix, decorator in {"expect": one, "expect_all": every}.items()
        for suffix, action in ACTIONS.items()
    }


class Dbutils:
    """It refuses to be pickled, as the real one does."""

    def __init__(self, values: Json) -> None:
        self.values = values
        self.secrets = self

    def get(self, scope: str, key: str) -> Any:
        return self.values[f"{scope}/{key}"]

    def __reduce__(self) -> Any:
        raise TypeError(
            "You cannot use dbutils within a Spark job or otherwise pickle it."
        )


def as_dataset(decorated: Any) -> Dataset:
    return decorated if isinstance(decorated, Dataset) else Dataset(decorated)


def _key(name: str) -> str:
    return name.replace("`", "").lower()


def _flow_event(name: str, outcome: Outcome) -> Json:
    progress: Json = {"status": outcome.status}
    event: Json = {
        "event_type": "flow_progress",
        "origin": {"flow_name": name},
        "details": {"flow_progress": progress},
    }
    if outcome.status == "FAILED":
        violation = (
            f"[EXPECTATION_VIOLATION.VERBOSITY_ALL] Flow '{name}' failed to meet the expectation. "
            f"Violated expectations: '{', '.join(outcome.tripped)}'. Input data: '{{}}'."
        )
        event["error"] = {"exceptions": [{"message": outcome.error or violation}]}
    # Lakeflow may give no metrics for an empty table.
    elif outcome.rows:
        counts = [
            {
                "name": rule,
                "dataset": name,
                "passed_records": outcome.rows - failed,
                "failed_records": failed,
            }
            for rule, failed in outcome.failed.items()
        ]
        progress["data_quality"] = {"expectations": counts}
    return event
