"""Earlier releases, installed from this repository's history, to test and measure against."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

# Each with the format that it stores.
RELEASES = {"f2a6d3e": 1, "1fd47cb": 2}
# The first.
RELEASE = "f2a6d3e"

_PROJECT = Path(__file__).parent.parent


def is_in_history() -> bool:
    """It is not in a shallow clone, or an archive of the source."""
    try:
        _git("cat-file", "-e", f"{RELEASE}^{{commit}}")
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def install_release(folder: Path, release: str = RELEASE) -> Path:
    """Gives what to put on PYTHONPATH. It runs on this environment's libraries."""
    source, installed = folder / "source", folder / "installed"
    with tarfile.open(fileobj=io.BytesIO(_git("archive", release))) as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(source)
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", installed]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return installed


def file_in(release: str, path: str) -> bytes:
    return _git("show", f"{release}:{path}")


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=_PROJECT, check=True, capture_output=True).stdout
