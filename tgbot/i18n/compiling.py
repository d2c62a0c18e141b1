"""Compiling the translations. The build runs this file alone, so it imports nothing of ours."""

import os
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


def compile_catalogs(project: Path) -> None:
    """Into the package's source folder, where an editable install finds them too."""
    for source in project.glob("locales/*/LC_MESSAGES/*.po"):
        target = project / "tgbot" / "i18n" / source.relative_to(project).with_suffix(".mo")
        target.parent.mkdir(parents=True, exist_ok=True)
        with source.open("rb") as po:
            catalog = read_po(po, abort_invalid=True)
        # A bot that starts meanwhile must never read half a file.
        unfinished = target.with_suffix(f".{os.getpid()}.mo")
        with unfinished.open("wb") as mo:
            write_mo(mo, catalog, use_fuzzy=False)
        unfinished.replace(target)
