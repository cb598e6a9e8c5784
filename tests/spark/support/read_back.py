"""Gives the text that Python reads in generated files, and that Spark reads in literals."""

from types import SimpleNamespace

import local_spark
from stand_in import Pipeline


def main(request):
    spark = local_spark.start()
    echo = SimpleNamespace(sql=lambda text: text)
    tables = []
    for path in request["files"]:
        for dataset in Pipeline(echo).load(path).datasets.values():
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
