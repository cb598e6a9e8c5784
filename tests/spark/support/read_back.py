"""Gives the text that Python reads in generated files, and that Spark reads in literals."""

from pathlib import Path
from types import SimpleNamespace

import local_spark
import stand_in


def main(request):
    spark = local_spark.start()
    echo = SimpleNamespace(sql=lambda text: text)
    tables = []
    for path in request["files"]:
        for dataset in stand_in.load(Path(path).read_bytes(), echo):
            # Raises unless the query is one statement that Spark can parse.
            spark._jsparkSession.sessionState().sqlParser().parsePlan(dataset.query())
            tables.append(
                {
                    "comment": dataset.options["comment"],
                    "docstring": dataset.query.__doc__,
                    "conditions": dataset.conditions,
                    "query": dataset.query(),
                }
            )
    return {"tables": tables, "values": spark.sql(tables[-1]["query"]).first()}
