"""Answers requests until its input ends. Each request and each answer is a line of JSON."""

import json
import os
import shutil
import signal
import sys
import threading
from typing import Any


class Worker:
    """A request names one of these methods, and gives its arguments."""

    spark: Any
    is_remote = False

    def start(self) -> None:
        from pyspark.sql import SparkSession

        home = os.environ.get("JAVA_HOME")
        if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
            raise RuntimeError(
                "It needs Java 17 or newer, on PATH or at JAVA_HOME. Install it: "
                "apt install openjdk-17-jre-headless, or brew install openjdk@17"
            )
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings: dict[str, Any] = {
            "spark.local.dir": os.getcwd(),
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "OFF",
            # The JVM compiles no longer method, and a scan that many tests share makes one.
            "spark.sql.codegen.hugeMethodLimit": 8000,
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": os.cpu_count(),
        }
        builder = SparkSession.builder.master("local[*]").config(map=settings)
        self.spark = builder.getOrCreate()

    def connect(self, address: str) -> None:
        from pyspark.sql import SparkSession
        from pyspark.sql.connect.client.retries import DefaultPolicy

        spark: Any = SparkSession.builder.remote(address).getOrCreate()
        # By default the client retries an absent server for over ten minutes.
        spark.client.set_retry_policies([DefaultPolicy(max_retries=3)])
        spark.conf.get("spark.sql.ansi.enabled")
        spark.client.set_retry_policies([DefaultPolicy(max_retries=5)])
        self.spark, self.is_remote = spark, True

    def tables_in(self, sql: str) -> list[tuple[str, ...]]:
        from sample_catalog import SampleCatalog

        return SampleCatalog(self.spark, []).tables_in(sql)

    def query(self, sql: str, tables: list[dict[str, Any]] | None = None) -> object:
        from sample_catalog import SampleCatalog

        catalog = self.spark if tables is None else SampleCatalog(self.spark, tables)
        rows = catalog.sql(sql)
        names = [f"c{index}" for index in range(len(rows.columns))]
        text = rows.toDF(*names).selectExpr(*(f"string({name})" for name in names))
        return {"columns": rows.columns, "rows": text.collect()}


def failure(error: Exception) -> dict[str, Any]:
    status = getattr(error, "getGrpcStatusCode", None)
    return {
        "message": str(getattr(error, "java_exception", error)),
        "kind": status().name if status else type(error).__name__,
    }


def main() -> None:
    # Ctrl-C is for the parent, which then closes our input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Spark and its libraries also print to standard output, so answers get their own copy.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # With any of these, pyspark would choose a server by itself.
    for name in "SPARK_REMOTE", "SPARK_API_MODE", "SPARK_CONNECT_MODE_ENABLED":
        os.environ.pop(name, None)
    worker, lock = Worker(), threading.Lock()

    def answer(number: int, method: str, arguments: list[Any]) -> None:
        try:
            outcome = {"result": getattr(worker, method)(*arguments)}
        except Exception as error:  # noqa: BLE001
            outcome = {"failure": failure(error)}
        with lock:
            print(json.dumps({"number": number, **outcome}), file=answers, flush=True)

    for line in sys.stdin.buffer:
        threading.Thread(target=answer, args=json.loads(line)).start()
    try:
        if worker.is_remote:
            worker.spark.client.set_retry_policies([])
            worker.spark.interruptAll()
            worker.spark.stop()
    finally:
        # This waits for no query. Local Spark ends when its parent does.
        os._exit(0)


if __name__ == "__main__":
    main()
