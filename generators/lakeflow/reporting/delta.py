# Appends the results to a Delta table, or writes them as a file on a Volume.

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any

from .updates import Json

COLUMNS = {
    "test_id": "STRING",
    "flow_name": "STRING",
    "expectation_name": "STRING",
    "status": "STRING",
    "passed_records": "BIGINT",
    "failed_records": "BIGINT",
    "collected_at": "TIMESTAMP",
    "pipeline_id": "STRING",
    "pipeline_name": "STRING",
    "update_id": "STRING",
    "terminal_state": "STRING",
}


def publish(results: list[Json], config: Json, context: Json, spark: Any) -> Json:
    rows = [{**result, **context} for result in results]
    # The file goes first, since it is the surer of the two.
    try:
        if "volume" in config:
            write_file(rows, Path(config["volume"]), context["update_id"])
    finally:
        if "table" in config:
            append(rows, config["table"], spark)
    return {"published": len(rows), "failed": 0}


def write_file(rows: list[Json], folder: Path, update_id: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w-]", "_", update_id or rows[0]["collected_at"])
    file = folder / f"{name}.json"
    # Another hook of the same pipeline may have written its flows' results already.
    flows = {row["flow_name"] for row in rows}
    earlier = json.loads(file.read_text()) if file.exists() else []
    others = [row for row in earlier if row["flow_name"] not in flows]
    file.write_text(json.dumps(others + rows) + "\n")


def append(rows: list[Json], table: str, spark: Any) -> None:
    """A pipeline refuses CREATE and INSERT in SQL. The writer does both."""
    timed = [
        {**row, "collected_at": datetime.fromisoformat(row["collected_at"])}
        for row in rows
    ]
    schema = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
    frame = spark.createDataFrame(timed, schema).coalesce(1)
    frame.write.format("delta").mode("append").saveAsTable(table)
