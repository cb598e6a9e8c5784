"""Answers queries from sample files. Local Spark has no catalogs to register them in."""

import json
import re
import threading
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

Name = tuple[str, ...]

NAME_COLUMNS = ("table_catalog", "table_schema", "table_name")
VIEW_LOCK = threading.Lock()


class Mention(NamedTuple):
    """Where a query names a table, as Spark's own parser sees it."""

    start: int
    stop: int
    written: Name
    needs_alias: bool
    described: Name | None
    """The table that a mention of `information_schema.columns` asks about."""


class SampleCatalog:
    """Stands in for `spark`, and points each table of a query at a view of its file."""

    def __init__(self, spark: SparkSession, tables: list[dict[str, Any]]) -> None:
        """Each table has the lower-case `parts` of its name, and a Parquet `path` or an `error`.

        Its `untyped` columns, if it lists any, hold no value and take any type.
        """
        self.spark = spark
        self.tables = {tuple(table["parts"]): table for table in tables}

    def tables_in(self, query: str) -> list[Name]:
        return sorted({each.described or each.written for each in self._parse(query)})

    def sql(self, query: str) -> DataFrame:
        for start, stop, written, needs_alias, described in self._parse(query):
            view = self._columns_view(described) if described else self._view(written)
            alias = f" AS `{written[-1].replace('`', '``')}`" if needs_alias else ""
            query = query[:start] + view + alias + query[stop + 1 :]
        return self.spark.sql(query)

    def _parse(self, query: str) -> list[Mention]:
        """The last mention comes first, so that replacing it moves no other."""
        plan = self.spark._jsparkSession.sessionState().sqlParser().parsePlan(query)
        found = set(_mentions(query, plan, None, frozenset()))
        return sorted(found, key=lambda mention: -mention.start)

    def _view(self, name: Name) -> str:
        table = self.tables.get(name, {})
        if "path" not in table:
            missing = f"There is no sample data for the table {'.'.join(name)}."
            raise LookupError(table.get("error", missing))
        view = _view_name(table["path"])
        with VIEW_LOCK:
            if not self.spark.catalog.tableExists(view):
                nulls = {column: F.lit(None) for column in table.get("untyped", [])}
                rows = self.spark.read.parquet(table["path"])
                rows.withColumns(nulls).createTempView(view)
        return view

    def _columns_view(self, name: Name) -> str:
        """Unity Catalog's `information_schema.columns`, where a missing table has no rows."""
        exists = "path" in self.tables.get(name, {})
        keys = (*NAME_COLUMNS, "column_name", "full_data_type")
        rows = json.dumps(
            [
                dict(zip(keys, (*name, column.name, column.dataType.simpleString())))
                for column in (
                    self.spark.table(self._view(name)).schema if exists else []
                )
            ]
        )
        shape = f"array<struct<{', '.join(f'{key}: string' for key in keys)}>>"
        parsed = F.inline(F.from_json(F.lit(rows), shape))
        self.spark.range(1).select(parsed).createOrReplaceTempView(_view_name(rows))
        return _view_name(rows)


def _view_name(content: str) -> str:
    return f"plumbline_{sha256(content.encode()).hexdigest()[:16]}"


def _mentions(
    query: str, node: Any, parent: Any, defined: frozenset[Name]
) -> Iterator[Mention]:
    """Looks in subqueries too. `defined` holds the names of the WITH clauses in scope."""
    kind = node.nodeName()
    if kind == "UnresolvedRelation":
        name = tuple(part.lower() for part in _items(node.multipartIdentifier()))
        if name in defined:
            return
        start, stop = node.origin().startIndex().get(), node.origin().stopIndex().get()
        is_catalog = name[-2:] == ("information_schema", "columns")
        described = _described(parent) if is_catalog else None
        needs_alias = _needs_alias(query[:start], query[stop + 1 :], parent)
        yield Mention(start, stop, name, needs_alias, described)
    for inner in _items(node.innerChildren()):
        own = {(inner.alias().lower(),)} if kind == "UnresolvedWith" else set()
        is_recursive = bool(own) and node.allowRecursion()
        yield from _mentions(
            query, inner, node, defined | own if is_recursive else defined
        )
        defined |= own
    for child in _items(node.children()):
        yield from _mentions(query, child, node, defined)


def _needs_alias(before: str, after: str, parent: Any) -> bool:
    """A view must answer to its table's name, unless it has an alias or can take none."""
    return not (
        (parent and "Alias" in parent.nodeName())
        or re.search(r"(?i)\btable\s*$", before)
        or re.match(r"(?i)\s*tablesample\b", after)
    )


def _described(parent: Any) -> Name:
    is_filter = parent and parent.nodeName() == "Filter"
    fixed = dict(_equalities(parent.condition())) if is_filter else {}
    if not all(column in fixed for column in NAME_COLUMNS):
        raise LookupError(
            "On sample data, information_schema.columns describes one table at a time: "
            "filter it by table_catalog, table_schema and table_name."
        )
    return tuple(fixed[column].lower() for column in NAME_COLUMNS)


def _equalities(condition: Any) -> Iterator[tuple[str, str]]:
    """Each `column = constant` that the condition demands."""
    kind, operands = condition.nodeName(), _items(condition.children())
    if kind == "And":
        for operand in operands:
            yield from _equalities(operand)
    elif kind == "EqualTo":
        column, constant = operands
        if (column.nodeName(), constant.nodeName()) == (
            "UnresolvedAttribute",
            "Literal",
        ):
            yield column.name().lower(), constant.toString()


def _items(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]
