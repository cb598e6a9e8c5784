"""Writes each query as a folder of Parquet files, or as one CSV file."""

from pathlib import Path
from tempfile import TemporaryDirectory

import local_spark


def main(request):
    spark = local_spark.start(settings={"spark.driver.memory": "4g"})
    folder = Path(request["folder"])
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The folder appears only once it is whole.
    with TemporaryDirectory(dir=folder.parent) as scratch:
        tables = Path(scratch, "tables")
        tables.mkdir()
        for name, query in request["queries"].items():
            rows = spark.sql(query)
            if request["format"] == "parquet":
                rows.write.parquet(f"{tables}/{name}")
            else:
                rows.coalesce(1).write.csv(f"{scratch}/{name}", header=True)
                next(Path(scratch, name).glob("*.csv")).rename(tables / f"{name}.csv")
        tables.rename(folder)
