# JSON over HTTP, within the time that an event hook has.

import json
import time
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from threading import Thread
from typing import Any, NamedTuple
from urllib.request import HTTPErrorProcessor, Request, build_opener

BUDGET_SECONDS = 7.0


class Answer(NamedTuple):
    status: int
    headers: Message
    body: bytes


class KeepEveryAnswer(HTTPErrorProcessor):
    """Raises for no status and follows no redirect, which would pass the headers on."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


class Transport:
    """Its errors name neither the address nor a header, as either may hold a secret."""

    def __init__(self, headers: dict[str, str], retries: int = 2) -> None:
        self.headers = {"Content-Type": "application/json", **headers}
        self.retries = retries
        self.deadline = time.monotonic() + BUDGET_SECONDS
        self.not_before = 0.0

    def send(
        self, method: str, url: str, body: Any = None, repeatable: bool = True
    ) -> Answer:
        """Unless it is `repeatable`, a request goes again only after a 429."""
        data = None if body is None else json.dumps(body).encode()
        request = Request(url, data, self.headers, method=method)
        attempt = 0
        while True:
            is_last = attempt == self.retries
            backoff = 0.25 * 2**attempt
            try:
                answer = self.exchange(request)
            except ConnectionError:
                if is_last or not repeatable:
                    raise
                self.pause(backoff)
            else:
                may_recover = repeatable and (
                    answer.status >= 500 or answer.status == 408
                )
                again = not is_last and (answer.status == 429 or may_recover)
                # Retry-After may come with a success too, and then delays the next request.
                self.pause(retry_after(answer) or backoff * again)
                if not again:
                    return answer
            attempt += 1

    def pause(self, seconds: float) -> None:
        self.not_before = time.monotonic() + seconds

    def exchange(self, request: Request) -> Answer:
        if max(self.not_before, time.monotonic()) >= self.deadline:
            raise TimeoutError(
                f"The next request would not fit in {BUDGET_SECONDS:g} s."
            )
        time.sleep(max(0, self.not_before - time.monotonic()))
        outcome: Future[Answer | Exception] = Future()

        def fetch() -> None:
            try:
                with build_opener(KeepEveryAnswer).open(
                    request, timeout=BUDGET_SECONDS
                ) as reply:
                    outcome.set_result(
                        Answer(reply.status, reply.headers, reply.read())
                    )
            except Exception as error:  # noqa: BLE001
                outcome.set_result(error)

        # A socket's timeout covers neither DNS nor an answer that trickles in.
        thread = Thread(target=fetch, daemon=True)
        thread.start()
        thread.join(self.deadline - time.monotonic())
        if not outcome.done():
            raise TimeoutError(
                f"The server did not answer within {BUDGET_SECONDS:g} s."
            )
        answer = outcome.result()
        if isinstance(answer, Exception):
            cause = type(getattr(answer, "reason", answer)).__name__
            raise ConnectionError(f"The request failed with {cause}.")
        return answer


def retry_after(answer: Answer) -> float:
    value = answer.headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0
