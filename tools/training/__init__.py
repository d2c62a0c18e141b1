"""Training High Society's hard player, and searching for simple rules that beat it."""

import os

# Before numpy loads: the sums must not depend on how many threads share them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from hashlib import sha256
from pathlib import Path

import numba

from tgbot.games import society

# Numba notices a change only in a function's own file, and not in what is compiled into it.
_HERE = Path(__file__).parent
_SOURCES = sorted((*_HERE.glob("*.py"), *Path(society.__file__).parent.glob("*.py")))
_DIGEST = sha256(b"".join(each.read_bytes() for each in _SOURCES)).hexdigest()[:12]
os.environ["NUMBA_CACHE_DIR"] = str(_HERE / "__pycache__" / _DIGEST)
numba.config.reload_config()
