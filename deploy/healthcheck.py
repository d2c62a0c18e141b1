"""The image's health check: exits 0 if the bot at TGBOT_LISTEN is ready."""

import os
import sys
from http.client import HTTPConnection

LOOPBACK_FOR_ANY = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}


def main() -> None:
    host, _, port = os.environ["TGBOT_LISTEN"].rpartition(":")
    connection = HTTPConnection(f"{LOOPBACK_FOR_ANY.get(host, host)}:{port}", timeout=5)
    try:
        connection.request("GET", "/readyz")
        status = connection.getresponse().status
    except OSError as error:
        sys.exit(f"/readyz: {error}")
    if status != 200:
        sys.exit(f"/readyz answered {status}")


if __name__ == "__main__":
    main()
