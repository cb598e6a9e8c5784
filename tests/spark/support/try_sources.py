"""Runs each text as the one source file of a pipeline."""

from dataclasses import asdict
from pathlib import Path

import local_spark
from stand_in import Pipeline


def main(sources):
    spark = local_spark.start()
    return [attempt(spark, source) for source in sources]


def attempt(spark, source):
    Path("source.py").write_text(f"from pyspark import pipelines as dp\n{source}")
    try:
        pipeline = Pipeline(spark).load("source.py")
    except (TypeError, ValueError) as error:
        return {"refused": str(error)}
    outcomes = {name: asdict(each) for name, each in pipeline.update().items()}
    return {"outcomes": outcomes, "events": pipeline.events}
