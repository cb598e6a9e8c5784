"""Times generated tests one by one."""

import statistics
import time

import local_spark
from pyspark.sql import Observation
from pyspark.sql import functions as F
from spark_suite import use_tables
from stand_in import Pipeline


def main(request):
    spark = local_spark.start(settings={"spark.driver.memory": "4g"})
    use_tables(spark, request["data"])
    pipelines = [
        Pipeline(spark).load(path, any_order=True) for path in request["files"]
    ]
    sides = [pipeline.datasets.values() for pipeline in pipelines]
    return [compare(datasets, request["rounds"]) for datasets in zip(*sides)]


def compare(datasets, count):
    """The sides take turns. The first round only warms up."""
    rounds = [[build(dataset) for dataset in datasets] for _ in range(count + 1)][1:]
    return {
        "name": datasets[0].options["name"],
        "seconds": [
            statistics.median(seconds for seconds, _ in side) for side in zip(*rounds)
        ],
        "violations": [violations for _, violations in rounds[0]],
    }


def build(dataset):
    """Write the table and count its violations in the same pass, as a pipeline does."""
    start = time.perf_counter()
    passes = " AND ".join(
        f"coalesce({sql}, false)" for sql in dataset.conditions.values()
    )
    observation = Observation()
    rows = dataset.query().observe(observation, F.count_if(~F.expr(passes)).alias("n"))
    rows.write.mode("overwrite").parquet("table")
    violations = observation.get["n"]
    return time.perf_counter() - start, violations
