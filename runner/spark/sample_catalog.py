"""Answers queries from sample files. Local Spark has no catalogs to register them in."""

import json
from collections.abc import Iterator
from typing import Any

from pyspark.errors import AnalysisException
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
        relations = set(_relations(parser.parsePlan(query)))
        for start, stop, parts, has_alias in sorted(relations, reverse=True):
            # A name of one part may be that of a WITH clause, so it stays as it is.
            if len(parts) > 1:
                alias = "" if has_alias else f" AS {_quoted(parts[-1])}"
                query = query[:start] + self._view(parts) + alias + query[stop + 1 :]
            elif "path" in self.tables.get(parts, {}):
                self._view(parts)
        try:
            return self.spark.sql(query)
        except AnalysisException as error:
            missing = (error.getMessageParameters() or {}).get("relationName", "")
            table = self.tables.get((missing[1:-1].replace("``", "`").lower(),), {})
            raise LookupError(table["error"]) if "error" in table else error from None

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


def _relations(
    node: Any, has_alias: bool = False
) -> Iterator[tuple[int, int, tuple[str, ...], bool]]:
    """Where a parsed query names a table, as Spark's own parser sees it."""
    kind = node.nodeName()
    if kind == "UnresolvedRelation":
        parts = tuple(part.lower() for part in _items(node.multipartIdentifier()))
        yield (
            node.origin().startIndex().get(),
            node.origin().stopIndex().get(),
            parts,
            has_alias,
        )
    for child in _items(node.children()) + _items(node.innerChildren()):
        yield from _relations(child, kind == "SubqueryAlias")


def _items(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
