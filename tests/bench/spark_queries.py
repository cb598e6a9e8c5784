"""Makes the benchmark's tables, and times generated tests on them."""

import statistics
import time
from pathlib import Path

import local_spark
import stand_in
from pyspark.sql import Observation
from pyspark.sql import functions as F

# About one row in 10,000 breaks each test.
ORDERS = """
SELECT
  if(id % 10000 = 1, id - 1, id) AS order_id,
  pmod(hash(id), 100010) AS customer_id,
  cast(if(id % 10000 = 2, -1, pmod(hash(id, 1), 99999) / 100) AS decimal(10, 2)) AS amount,
  pmod(hash(id, 2), 20) AS quantity,
  element_at(array('open', 'paid', 'sent'), pmod(hash(id, 3), 3) + 1) AS status,
  date_add(DATE '2024-01-01', pmod(hash(id, 4), 700)) AS day,
  if(id % 10000 = 3, NULL, concat('user', pmod(hash(id), 100010), '@example.com')) AS email,
  hex(xxhash64(id)) AS code,
  concat('Leave at door ', pmod(hash(id, 5), 5000)) AS note
FROM range({rows})
"""
CUSTOMERS = (
    "SELECT int(id) AS customer_id, concat('Customer ', id) AS name FROM range(100000)"
)
ROUNDS = 5


def main(request):
    spark = local_spark.start(settings={"spark.driver.memory": "4g"})
    orders = ORDERS.format(rows=request["rows"])
    for name, query in {
        "orders": orders,
        "orders_copy": orders,
        "customers": CUSTOMERS,
    }.items():
        spark.sql(query).write.saveAsTable(name, path=f"{request['data']}/{name}")
    sides = [stand_in.load(Path(path).read_text(), spark) for path in request["files"]]
    return [compare(datasets) for datasets in zip(*sides)]


def compare(datasets):
    """The sides take turns. The first round only warms up."""
    rounds = [[build(dataset) for dataset in datasets] for _ in range(ROUNDS + 1)][1:]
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
