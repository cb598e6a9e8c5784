"""Answers queries from sample files. Local Spark has no catalogs to register them in."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

COLUMNS = "table_catalog table_schema table_name column_name full_data_type".split()  # noqa: SIM905


class SampleCatalog:
    """Stands in for `spark`, and points each table of a query at a view of its file."""

    def __init__(self, spark: SparkSession, tables: list[dict[str, Any]]) -> None:
        """Each table has the lower-case `parts` of its name, and a `path` or an `error`."""
        self.spark = spark
        self.tables = {tuple(table["parts"]): table for table in tables}
        self.views: dict[tuple[str, ...], str] = {}
        self.described: list[list[str]] = []

    def sql(self, query: str) -> DataFrame:
        parser = self.spark._jsparkSession.sessionState().sqlParser()
        nodes = list(_nodes(parser.parsePlan(query)))
        clauses = {(name,) for node, _ in nodes for name in _with_names(node)}
        relations = {
            _relation(node, parent)
            for node, parent in nodes
            if node.nodeName() == "UnresolvedRelation"
        }
        self._refuse_shared_file({each.parts for each in relations} - clauses)
        for start, stop, parts, has_alias in sorted(relations, reverse=True):
            # A name of one part may be that of a WITH clause, so it stays as it is.
            if len(parts) > 1:
                alias = "" if has_alias else f" AS {_quoted(parts[-1])}"
                query = query[:start] + self._view(parts) + alias + query[stop + 1 :]
            elif parts not in clauses or "path" in self.tables.get(parts, {}):
                self._view(parts)
        return self.spark.sql(query)

    def _refuse_shared_file(self, names: set[tuple[str, ...]]) -> None:
        """Two tables that were read from one file would always agree."""
        claims: dict[str, str] = {}
        for parts in sorted(names | set(map(tuple, self.described))):
            name, path = ".".join(parts), self.tables.get(parts, {}).get("path")
            if path and claims.setdefault(path, name) != name:
                raise LookupError(
                    f"A sample file is ambiguous: it matches both {claims[path]} and "
                    f"{name}. Give each table a file with more of its name"
                )

    def _view(self, parts: tuple[str, ...]) -> str:
        if parts[-2:] == ("information_schema", "columns"):
            self._columns().createOrReplaceTempView("plumbline_columns")
            return "plumbline_columns"
        if parts not in self.views:
            table = self.tables.get(
                parts, {"error": f"No sample data for {'.'.join(parts)}."}
            )
            if "error" in table:
                raise LookupError(table["error"])
            name = _quoted(
                parts[0] if len(parts) == 1 else f"plumbline_{len(self.views)}"
            )
            self.spark.read.parquet(table["path"]).createOrReplaceTempView(name)
            self.views[parts] = name
        return self.views[parts]

    def _columns(self) -> DataFrame:
        """Unity Catalog's `information_schema.columns`, for the `described` tables."""
        rows = [
            dict(zip(COLUMNS, [*parts, column.name, column.dataType.simpleString()]))
            for parts in set(map(tuple, self.described))
            if not self.tables[parts].get("isMissing")
            for column in self.spark.table(self._view(parts)).schema
        ]
        shape = f"array<struct<{', '.join(f'{name}: string' for name in COLUMNS)}>>"
        parsed = F.from_json(F.lit(json.dumps(rows)), shape)
        return self.spark.range(1).select(F.inline(parsed))


class Relation(NamedTuple):
    """Where a query names a table, as Spark's own parser sees it."""

    start: int
    stop: int
    parts: tuple[str, ...]
    has_alias: bool


def _relation(node: Any, parent: str) -> Relation:
    start, stop = node.origin().startIndex().get(), node.origin().stopIndex().get()
    parts = tuple(part.lower() for part in _items(node.multipartIdentifier()))
    return Relation(start, stop, parts, parent == "SubqueryAlias")


def _with_names(node: Any) -> list[str]:
    if node.nodeName() != "UnresolvedWith":
        return []
    return [clause.alias().lower() for clause in _items(node.innerChildren())]


def _nodes(node: Any, parent: str = "") -> Iterator[tuple[Any, str]]:
    """Each node of a parsed query, subqueries included, with its parent's kind."""
    yield node, parent
    for child in _items(node.children()) + _items(node.innerChildren()):
        yield from _nodes(child, node.nodeName())


def _items(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
