"""Runs a folder through Spark's own pipeline runner, which needs Spark Connect.

Only what open-source Spark lacks is stood in for: the expectations, and two options.
"""

import json
import os
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

from pyspark import pipelines
from pyspark.errors import PySparkException
from pyspark.pipelines import cli
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from stand_in import as_dataset, expectation_decorators

DATABRICKS_ONLY = ("private", "refresh_policy")


def main(request):
    """Gives the update's error, and the rows and failed records of each table that it built."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = Path(__file__).with_name("connect_server.py")
    with subprocess.Popen(
        [sys.executable, "-B", script, str(port)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as server:
        next(line for line in server.stdout if b"ready" in line)
        os.environ["SPARK_REMOTE"] = f"sc://127.0.0.1:{port}"
        datasets = stand_in_for_databricks()
        error = update(Path(request["folder"]))
        spark = SparkSession.builder.getOrCreate()
        tables = {name: stored(spark, name, each) for name, each in datasets.items()}
        spark.stop()
    return {"error": error, "tables": tables}


def stand_in_for_databricks():
    datasets = {}
    define = pipelines.materialized_view

    def materialized_view(**options):
        def register(decorated):
            dataset = datasets[options["name"]] = as_dataset(decorated)
            known = {k: v for k, v in options.items() if k not in DATABRICKS_ONLY}
            define(**known)(lambda: stopping_on_violation(dataset))

        return register

    vars(pipelines).update(
        expectation_decorators(), materialized_view=materialized_view
    )
    return datasets


def stopping_on_violation(dataset):
    rows = dataset.query()
    for name, condition in dataset.conditions.items():
        if dataset.actions[name] == "fail":
            check = F.assert_true(F.expr(condition), f"EXPECTATION_VIOLATION {name}")
            rows = rows.where(check.isNull())
    return rows


def update(folder):
    spec = folder / "spark-pipeline.yml"
    files = sorted(file.name for file in folder.glob("*.py"))
    settings = {
        "name": "tests",
        "storage": Path("storage").resolve().as_uri(),
        "libraries": [{"glob": {"include": file}} for file in files],
        "configuration": {"spark.sql.pipelines.maxFlowRetryAttempts": "0"},
    }
    spec.write_text(json.dumps(settings))
    try:
        cli.run(spec, full_refresh=[], full_refresh_all=False, refresh=[], dry=False)
    except PySparkException as error:
        return str(error)


def stored(spark, name, dataset):
    broken = [
        F.when(F.expr(condition), None).otherwise(rule)
        for rule, condition in dataset.conditions.items()
    ]
    rows = spark.table(name).withColumn("broken", F.array(*broken)).collect()
    failed = Counter(rule for row in rows for rule in row.broken if rule)
    return {"rows": [row.asDict() for row in rows], "failed": failed}
