"""Compiles the translations into the package whenever it is built or installed."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CatalogHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # The package is not installed yet, so it cannot be imported.
        run_path(str(root / "tgbot" / "i18n" / "compiling.py"))["compile_catalogs"](root)
