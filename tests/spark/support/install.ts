// Installs what the Spark tests need into .venv/.
import $ from "npm:dax@0.50.2";

if (!$.path(".venv/bin/python").existsSync()) await $`python3 -m venv .venv`;
await $`.venv/bin/python -m pip install --quiet --requirement tests/spark/support/requirements.txt`;
