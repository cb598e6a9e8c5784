"""Serves a table over Spark Connect, on loopback, until standard input closes."""

import sys

import local_spark

spark = local_spark.start(
    settings={
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": sys.argv[1],
    }
)
spark.sql("CREATE DATABASE silver")
rows = "VALUES (1, 'a'), (1, 'b'), (2, 'c') t(id, note)"
spark.sql(f"CREATE TABLE silver.orders USING parquet AS SELECT * FROM {rows}")
print("ready", flush=True)
sys.stdin.read()
