# Runs the user's provider as a module of its own.

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any


def own_provider(path: str, function: str, source: str) -> Callable[..., Any]:
    """The module loads only to publish, so a fault in it cannot stop the pipeline."""

    def publish(**arguments: Any) -> Any:
        module = sys.modules["plumbline_provider"] = ModuleType("plumbline_provider")
        exec(compile(source, path, "exec"), vars(module))  # noqa: S102
        return getattr(module, function)(**arguments)

    return publish
