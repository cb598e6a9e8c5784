"""Stands in for `pyspark.pipelines`, whose open-source edition has no expectations.

It executes generated files unchanged, and counts what each expectation would count.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import or_
from types import SimpleNamespace
from typing import Any

import pyspark
from pyspark.sql import DataFrame
from pyspark.sql import functions as F


@dataclass
class Dataset:
    """What the decorators say of one function."""

    query: Callable[[], DataFrame]
    options: dict[str, Any] = field(default_factory=dict)
    conditions: dict[str, str] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)

    def measure(self) -> dict[str, Any]:
        """Count the rows, those that break any expectation, and those that break each."""
        rows = self.query()
        names = [name.lower() for name in rows.columns]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"A table cannot store two columns named {repeated[0]}.")
        breaks = [
            ~F.coalesce(F.expr(sql), F.lit(False)) for sql in self.conditions.values()
        ]
        counts = rows.agg(
            F.count("*"), *map(F.count_if, [reduce(or_, breaks), *breaks])
        )
        total, broken, *failed = counts.collect()[0]
        return {
            "rows": total,
            "broken": broken,
            "failed": dict(zip(self.conditions, failed)),
        }


Decorator = Callable[[Any], Dataset]


def load(source: str, spark: object = None) -> list[Dataset]:
    """Execute a pipeline source file. If given, `spark` then answers its queries."""
    datasets: list[Dataset] = []

    def table(**options: Any) -> Decorator:
        def register(decorated: Any) -> Dataset:
            datasets.append(_as_dataset(decorated))
            datasets[-1].options = options
            return datasets[-1]

        return register

    pipelines: Any = SimpleNamespace(
        table=table,
        expect_all=partial(_expect_all, "warn"),
        expect_all_or_drop=partial(_expect_all, "drop"),
        expect_all_or_fail=partial(_expect_all, "fail"),
    )
    sys.modules["pyspark.pipelines"] = vars(pyspark)["pipelines"] = pipelines
    namespace: dict[str, Any] = {}
    exec(compile(source, "<generated>", "exec"), namespace)  # noqa: S102
    namespace["spark"] = spark or namespace["spark"]
    return datasets


def _expect_all(action: str, conditions: dict[str, str]) -> Decorator:
    def attach(decorated: Any) -> Dataset:
        dataset = _as_dataset(decorated)
        dataset.conditions |= conditions
        dataset.actions |= dict.fromkeys(conditions, action)
        return dataset

    return attach


def _as_dataset(decorated: Any) -> Dataset:
    return decorated if isinstance(decorated, Dataset) else Dataset(decorated)
