"""Loads generated hooks, and sends them events as Lakeflow would."""

import subprocess
import sys

import local_spark
from pyspark import cloudpickle
from stand_in import Pipeline

WORKER = """
import pickle, sys
hooks, events = pickle.load(sys.stdin.buffer)
for index, event in enumerate(events):
    print(f"event {index}")
    for hook in hooks:
        hook(event)
"""


def main(request):
    """Over Spark Connect, hooks are pickled and run in a process of their own."""
    hooks = Pipeline(secrets=request.get("secrets")).load(*request["hooks"]).hooks
    work = cloudpickle.dumps((list(hooks.values()), request["events"]))
    if "table" not in request:
        subprocess.run([sys.executable, "-I", "-c", WORKER], input=work, check=True)
        return None

    spark = local_spark.start(delta=True)
    for event in request["events"]:
        for hook in hooks.values():
            hook(event)
    # A hook must hold no session either, since only some can be pickled.
    cloudpickle.dumps(Pipeline().load(*request["hooks"]).hooks)
    return {
        "format": spark.sql(f"DESCRIBE DETAIL {request['table']}").first().format,
        "rows": spark.table(request["table"]).toJSON().collect(),
    }
