"""The `tgbot` command: reads the arguments and the settings, and turns failures into words."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version

from tgbot import launch
from tgbot.check import HOW_TO_GET_A_TOKEN, check
from tgbot.logs import Redactor, configure_logging
from tgbot.playground import PortInUse
from tgbot.service import StartupError
from tgbot.settings import Settings, SettingsError, load_settings
from tgbot.store.private_server import PrivateRedisError

FAILED = 1
# A supervisor need not restart after this one: only the operator can mend it.
BAD_SETTINGS = 2

_PLAYGROUND_HOST, _PLAYGROUND_PORT = "127.0.0.1", 8080


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        only = launch.PLAYGROUND_SETTINGS if arguments.command == "playground" else None
        settings = load_settings(only=only)
    except SettingsError as error:
        _tell("Mend these settings, in the environment or in .env:", *error.problems)
        return BAD_SETTINGS

    configure_logging(settings.log_level, settings.log_format, settings.secrets())
    try:
        return _perform(arguments, settings)
    except (PortInUse, PrivateRedisError, StartupError) as error:
        _tell(Redactor(settings.secrets())(str(error)))
        return FAILED
    except KeyboardInterrupt:
        return FAILED


def _perform(arguments: argparse.Namespace, settings: Settings) -> int:
    if arguments.command == "check":
        return 0 if launch.run_loop(check(settings)) else FAILED
    if arguments.command == "playground":
        launch.run_loop(launch.playground(settings, arguments.host, arguments.port))
    elif settings.token:
        launch.run_loop(launch.bot(settings))
    elif arguments.or_playground:
        _tell(HOW_TO_GET_A_TOKEN, "", "Until then, here is the playground, which needs no token.")
        launch.run_loop(launch.playground(settings, _PLAYGROUND_HOST, _PLAYGROUND_PORT))
    else:
        _tell(HOW_TO_GET_A_TOKEN, "", "To try the bot without a token, run `tgbot playground`.")
        return BAD_SETTINGS
    return 0


def _tell(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("expected a number up to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tgbot",
        description="A Telegram bot that hosts High Society and 1111-9999.",
        epilog="Settings come from TGBOT_* environment variables, or from .env in this folder.",
    )
    parser.add_argument("--version", action="version", version=f"tgbot {version('tgbot')}")
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser("run", help="serve Telegram")
    run.add_argument(
        "--or-playground", action="store_true", help="with no token, open the playground instead"
    )

    playground = commands.add_parser("playground", help="try the bot in a browser, with no token")
    playground.add_argument("--host", default=_PLAYGROUND_HOST, help="default: %(default)s")
    playground.add_argument(
        "--port", type=_port, default=_PLAYGROUND_PORT, help="default: %(default)s; 0: any free one"
    )

    commands.add_parser("check", help="check the settings, the token and Redis")
    return parser
