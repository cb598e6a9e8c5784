"""Writes the result of each query as Parquet."""

import local_spark


def main(queries):
    spark = local_spark.start()
    for path, query in queries.items():
        spark.sql(query).coalesce(1).write.parquet(path)
