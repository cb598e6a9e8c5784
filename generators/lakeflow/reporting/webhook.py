# Posts the results to an HTTPS endpoint.

import re
from typing import Any

from .transport import Transport
from .updates import Json


def publish(results: list[Json], config: Json, context: Json, spark: Any) -> Json:
    # An address from a secret could not be checked when this file was generated.
    if not re.match(
        r"https://|http://(localhost|127\.0\.0\.1)(:\d+)?(/|$)", config["url"]
    ):
        raise ValueError("The webhook's url must start with https://.")
    headers = {"Idempotency-Key": context["update_id"], **config["headers"]}
    transport = Transport(
        {name: value.strip() for name, value in headers.items()}, config["retries"]
    )
    body = {"context": context, "results": results}
    answer = transport.send("POST", config["url"].strip(), body)
    if not 200 <= answer.status < 300:
        raise RuntimeError(f"The webhook answered {answer.status}.")
    return {"published": len(results), "failed": 0}
