"""The optional packages that the lab needs."""

from importlib import import_module
from typing import Any

from citelens.errors import InputError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise InputError(f"{purpose} needs {package}. In Citelens's folder, run: pip install '.[{extra}]'") from None
