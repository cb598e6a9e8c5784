# Publishes each update's results once, and keeps every failure from the pipeline.

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from .updates import Json, Reported, Update, dig

SECRET = re.compile(r"\$\{secret:([^/}]+)/([^}]+)\}")


def with_secrets(value: Any, secret: Callable[[re.Match[str]], str]) -> Any:
    if isinstance(value, dict):
        return {key: with_secrets(item, secret) for key, item in value.items()}
    if isinstance(value, list):
        return [with_secrets(item, secret) for item in value]
    return SECRET.sub(secret, value) if isinstance(value, str) else value


def active_session() -> SparkSession | None:
    try:
        return SparkSession.active()
    except PySparkRuntimeError:
        return None


class Reporter:
    """Over Spark Connect it is pickled, which `dbutils` and some sessions cannot be."""

    def __init__(
        self,
        tests: list[Reported],
        config: Json,
        publish: Callable[..., Any],
    ) -> None:
        self.tests = tests
        self.config = config
        self.publish = publish
        self.secrets: dict[str, str] = {}
        self.updates: dict[str, Update] = {}
        self.published: set[str] = set()

    def read_secrets(self, read: Callable[[str, str], str]) -> None:
        """They are known to be readable while the pipeline loads, but not in a hook."""

        def keep(match: re.Match[str]) -> str:
            return self.secrets.setdefault(match[0], read(match[1], match[2]))

        self.attempt("reading secrets", lambda: with_secrets(self.config, keep))

    def on_event(self, event: Json) -> None:
        self.attempt("reading an event", lambda: self.observe(event))

    def observe(self, event: Json) -> None:
        update_id = dig(event, "origin", "update_id") or ""
        is_progress = event.get("event_type") in ("flow_progress", "update_progress")
        if not is_progress or update_id in self.published:
            return
        if update_id not in self.updates:
            self.updates[update_id] = Update(self.tests)
        self.updates[update_id].observe(event)
        if self.updates[update_id].is_over:
            self.published.add(update_id)
            self.attempt("publishing", lambda: self.send(self.updates.pop(update_id)))

    def send(self, update: Update) -> None:
        results, context = update.report()
        config = with_secrets(self.config, self.secret)
        answer = self.publish(
            results=results, config=config, context=context, spark=active_session()
        )
        self.log(f"update {context['update_id']}: {answer}")

    def secret(self, match: re.Match[str]) -> str:
        if match[0] not in self.secrets:
            raise LookupError(f"{match[0]} was not read when the pipeline loaded.")
        return self.secrets[match[0]]

    def attempt(self, activity: str, step: Callable[[], Any]) -> None:
        try:
            step()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            self.log(f"{activity} failed: {type(error).__name__}: {error}")

    def log(self, message: str) -> None:
        for secret in sorted(self.secrets.values(), key=len, reverse=True):
            core = secret.strip()
            for form in filter(
                None, (core, repr(core)[1:-1], quote(core), quote(core, safe=""))
            ):
                message = message.replace(form, "[REDACTED]")
        print(f"[plumbline] {message}")
