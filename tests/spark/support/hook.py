"""Executes a generated hook file, and sends it events as Lakeflow would."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pyspark


def load(path, secrets=None):
    hooks = []
    pipelines = SimpleNamespace(on_event_hook=hooks.append)
    sys.modules["pyspark.pipelines"] = pyspark.pipelines = pipelines

    def get(scope, key):
        return (secrets or {})[f"{scope}/{key}"]

    dbutils = SimpleNamespace(secrets=SimpleNamespace(get=get))
    exec(compile(Path(path).read_text(), path, "exec"), {"dbutils": dbutils})  # noqa: S102
    (hook,) = hooks
    return hook


def main(request):
    """If a `table` is named, returns its format and rows."""
    if "table" in request:
        import local_spark

        spark = local_spark.start(delta=True)
    hook = load(request["hook"], request.get("secrets"))
    for index, event in enumerate(request["events"]):
        print(f"event {index}")
        hook(event)
    result = {}
    if "table" in request:
        result["format"] = (
            spark.sql(f"DESCRIBE DETAIL {request['table']}").first().format
        )
        result["rows"] = spark.table(request["table"]).toJSON().collect()
    return result
