"""Times whole updates of generated pipelines, in one Spark session."""

import time
from pathlib import Path

import local_spark
from stand_in import Pipeline

# A side that takes longer runs only once.
SLOW_SECONDS = 25


def main(request):
    """The sides warm up on small tables, then take turns."""
    spark = local_spark.start(settings={"spark.driver.memory": "4g"})
    pipelines = [
        Pipeline(spark).load(folder, any_order=True) for folder in request["folders"]
    ]
    for pipeline in pipelines:
        for dataset in pipeline.datasets.values():
            # Every dataset is to be built and counted, so none may stop the update.
            dataset.actions = dict.fromkeys(dataset.actions, "warn")

    use_tables(spark, request["warm_up"])
    for pipeline in pipelines:
        update(pipeline)
    use_tables(spark, request["data"])
    sides = [[] for _ in pipelines]
    for _ in range(request["rounds"]):
        for pipeline, runs in zip(pipelines, sides):
            if not runs or runs[0]["seconds"] < SLOW_SECONDS:
                runs.append(update(pipeline))
    return sides


def use_tables(spark, folder):
    for table in Path(folder).iterdir():
        spark.sql(f"DROP TABLE IF EXISTS {table.name}")
        spark.catalog.createTable(table.name, str(table))


def update(pipeline):
    start = time.perf_counter()
    outcomes = pipeline.update()
    seconds = time.perf_counter() - start
    if errors := [each.error for each in outcomes.values() if each.error]:
        raise RuntimeError(errors[0])
    failed = {name: outcome.failed for name, outcome in outcomes.items()}
    return {"seconds": seconds, "failed": failed}
