"""Runs generated tests on Spark: one JSON request in, and one line of JSON out a test."""

import json
import os
import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    # Spark and its libraries also print to standard output, so answers get their own copy.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    try:
        spark = connect(request["remote"]) if "remote" in request else start_locally()
    except ImportError as error:
        install = f"{sys.executable} -m pip install 'pyspark{'[connect]' * ('remote' in request)}>=4.1'"
        print(
            json.dumps({"fatal": f"{summary(error)}\nInstall it: {install}"}),
            file=answers,
        )
        return
    except Exception as error:  # noqa: BLE001
        print(
            json.dumps({"fatal": f"Spark did not start. {summary(error)}"}),
            file=answers,
        )
        return
    for outcome in outcomes(spark, request):
        print(json.dumps(outcome), file=answers)
    spark.stop()


def start_locally() -> "SparkSession":
    from pyspark.sql import SparkSession

    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        raise RuntimeError(
            "It needs Java 17 or newer, on PATH or at JAVA_HOME. Install it: "
            "apt install openjdk-17-jre-headless, or brew install openjdk@17"
        )
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    settings: dict[str, Any] = {
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "OFF",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": os.cpu_count(),
    }
    return SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()


def connect(url: str) -> "SparkSession":
    from pyspark.sql import SparkSession
    from pyspark.sql.connect.client import SparkConnectClient

    # By default the client retries an absent server for over ten minutes.
    probe = SparkConnectClient(url, retry_policy={"max_retries": 3})
    probe.get_configs("spark.sql.ansi.enabled")
    probe.close()
    return SparkSession.builder.remote(url).getOrCreate()


def outcomes(spark: "SparkSession", request: dict[str, Any]) -> Any:
    import stand_in
    from sample_catalog import SampleCatalog

    samples = SampleCatalog(spark, request["tables"]) if "tables" in request else None
    for test in request["tests"]:
        if samples:
            samples.described = test["described"]
        try:
            (dataset,) = stand_in.load(test["python"], samples)
            outcome = dataset.measure()
            if outcome["broken"]:
                offenders = (samples or spark).sql(test["offenders"])
                outcome["sample"] = as_text(offenders.limit(request["sampleSize"]))
            yield outcome
        except Exception as error:  # noqa: BLE001
            yield {"error": summary(error)}


def as_text(rows: "DataFrame") -> dict[str, Any]:
    numbered = rows.toDF(*(f"c{index}" for index in range(len(rows.columns))))
    text = numbered.selectExpr(*(f"string({name})" for name in numbered.columns))
    return {"columns": rows.columns, "rows": text.collect()}


def summary(error: Exception) -> str:
    """The cause, without the query plan and the stack that follow it."""
    text = str(getattr(error, "java_exception", error)).strip()
    if "_InactiveRpcError" in text or "RETRIES_EXCEEDED" in text:
        return "The Spark Connect server does not answer."
    return re.split(r";? SQLSTATE|\n\s*(?:JVM stacktrace|== SQL|at )|;\n", text)[0][
        :1000
    ]


if __name__ == "__main__":
    main()
