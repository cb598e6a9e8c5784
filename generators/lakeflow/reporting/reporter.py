"""Publishes each update's results once, and keeps every failure from the pipeline."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from pyspark.sql import SparkSession
from updates import Json, Update, dig

SECRET = re.compile(r"\$\{secret:([^/}]+)/([^}]+)\}")


class Reporter:
    def __init__(
        self,
        tests: Json,
        config: Json,
        publish: Callable[..., Any],
        read_secret: Callable[..., str],
    ) -> None:
        self.tests = tests
        self.config = config
        self.publish = publish
        self.read_secret = read_secret
        self.spark = SparkSession.getActiveSession()
        self.secrets: dict[str, str] = {}
        self.updates: dict[str, Update] = {}
        self.published: set[str] = set()
        # Secrets are known to be readable while the pipeline loads, but not in a hook.
        self.attempt("reading secrets", lambda: self.with_secrets(config))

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
        config = self.with_secrets(self.config)
        answer = self.publish(
            results=results, config=config, context=context, spark=self.spark
        )
        self.log(f"update {context['update_id']}: {answer}")

    def with_secrets(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.with_secrets(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.with_secrets(item) for item in value]
        return SECRET.sub(self.secret, value) if isinstance(value, str) else value

    def secret(self, match: re.Match[str]) -> str:
        if match[0] not in self.secrets:
            self.secrets[match[0]] = self.read_secret(scope=match[1], key=match[2])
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
