"""Runs a generated pipeline folder as one update, and tells its hook what happened."""

from pathlib import Path

import hook
import local_spark
import stand_in
from sample_catalog import SampleCatalog


def main(request):
    """Returns the actions of each table's expectations. The `stored` tables go into Delta."""
    catalog = SampleCatalog(local_spark.start(delta=True), request["tables"])
    catalog.described = [
        table["parts"] for table in request["tables"] if table["isDescribed"]
    ]
    folder = Path(request["folder"])
    notify = hook.load(str(folder / "plumbline_reporting_hook.py"))
    actions = {}
    for dataset in stand_in.load((folder / "f.py").read_text(), catalog):
        name = dataset.options["name"]
        actions[name] = list(dataset.actions.values())
        if name in request["stored"]:
            properties = dataset.options.get("table_properties", {})
            dataset.query().write.format("delta").options(**properties).save(name)
        notify(completion(name, dataset.measure()))
    return actions


def completion(name, measured):
    counts = [
        {
            "name": rule,
            "dataset": name,
            "passed_records": measured["rows"] - n,
            "failed_records": n,
        }
        for rule, n in measured["failed"].items()
    ]
    # Lakeflow may give no metrics for an empty table.
    quality = {"expectations": counts} if measured["rows"] else {}
    return {
        "event_type": "flow_progress",
        "origin": {"update_id": "u", "flow_name": name},
        "details": {"flow_progress": {"status": "COMPLETED", "data_quality": quality}},
    }
