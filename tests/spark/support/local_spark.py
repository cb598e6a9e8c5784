"""A small Spark session, with Delta Lake if asked."""

from delta import configure_spark_with_delta_pip
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": 2,
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
}
DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": 1,
}


def start(delta=False, settings=None):
    builder = SparkSession.builder.master("local[2]").config(
        map=SETTINGS | (settings or {})
    )
    if delta:
        builder = configure_spark_with_delta_pip(builder.config(map=DELTA))
    return builder.getOrCreate()
