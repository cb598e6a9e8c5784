"""Verifies every contract in one process, which Soda's command line cannot, and prints the counts."""

import json
import sys
from pathlib import Path

import duckdb
from soda_core.common.yaml import ContractYamlSource, DataSourceYamlSource
from soda_core.contracts.contract_verification import ContractVerificationSession

contracts = sorted(Path("contracts").iterdir())
if not Path("shop.duckdb").exists():
    with duckdb.connect("shop.duckdb") as database:
        for table in (contract.stem for contract in contracts):
            files = f"{sys.argv[1]}/{table}/*.parquet"
            database.read_parquet(files).create_view(table)

session = ContractVerificationSession.execute(
    [ContractYamlSource.from_file_path(str(contract)) for contract in contracts],
    data_source_yaml_sources=[DataSourceYamlSource.from_file_path("source.yaml")],
)
if session.has_errors:
    sys.exit(session.get_errors_str())
verified = session.contract_verification_results
checks = [check for contract in verified for check in contract.check_results]
print(json.dumps({each.check.name: each.threshold_value for each in checks}))
