"""Runs generated pipeline folders, each as one update, on views of the given queries."""

from dataclasses import asdict

import local_spark
from stand_in import Pipeline


def main(request):
    """For each update, what its datasets did. Those that it lists as `shown` come with their rows."""
    spark = local_spark.start(delta=True)
    create_views(spark, request["tables"])
    return [update(spark, **each) for each in request["updates"]]


def create_views(spark, queries):
    columns = []
    for name, query in queries.items():
        catalog, schema, table = name.split(".")
        spark.sql(f"CREATE DATABASE IF NOT EXISTS {schema}")
        spark.sql(f"CREATE VIEW {name} AS {query}")
        columns += [
            f"('{catalog}', '{schema}', '{table}', '{each.name}', '{each.dataType.simpleString()}')"
            for each in spark.table(name).schema
        ]
    spark.sql("CREATE DATABASE information_schema")
    spark.sql(
        f"CREATE VIEW information_schema.columns AS VALUES {', '.join(columns)} "
        "AS t(table_catalog, table_schema, table_name, column_name, full_data_type)"
    )


def update(spark, id, folder, ansi=True, format="parquet", shown=()):
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    pipeline = Pipeline(spark).load(folder)
    datasets = {}
    for name, outcome in pipeline.update(id, format).items():
        dataset = pipeline.datasets[name]
        datasets[name] = asdict(outcome) | {
            "actions": dataset.actions,
            "options": dataset.options,
        }
        if name in shown:
            datasets[name]["content"] = [
                row.asDict() for row in dataset.query().collect()
            ]
    return datasets
