"""The `tgbot` command: reads the arguments and the settings, and turns failures into words."""

import argparse
import logging
import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from tgbot.admin import looking, steering
from tgbot.admin import replay as _replaying
from tgbot.admin.access import CannotDo, console
from tgbot.admin.backup import backup, restore
from tgbot.admin.check import HOW_TO_GET_A_TOKEN, check
from tgbot.launch import PLAYGROUND_SETTINGS, run_bot, run_loop, run_playground
from tgbot.logs import Redactor, configure_logging
from tgbot.playground import DEFAULT_PORT, PortInUse
from tgbot.service import StartupError
from tgbot.settings import Settings, SettingsError, load_settings, unknown_settings
from tgbot.store.server.process import PrivateRedisError
from tgbot.store.snapshot import SnapshotError

FAILED = 1
# A supervisor need not restart after this one: only the operator can mend it.
BAD_SETTINGS = 2

_PLAYGROUND_HOST = "127.0.0.1"
_ABOUT_A_TABLE = {
    "table": "say what one table waits for",
    "close": "end a table",
    "resume": "let a table that was set aside go on",
    "replay": "print a finished game, move by move",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(_with_dashed_id(list(sys.argv[1:] if argv is None else argv)))
    try:
        only = PLAYGROUND_SETTINGS if arguments.command == "playground" else None
        settings = load_settings(only=only)
    except SettingsError as error:
        _tell("Mend these settings, in the environment or in .env:", *error.problems)
        return BAD_SETTINGS

    # The other commands print their own report, which routine records would only clutter.
    serves = arguments.command == "run" and settings.token
    level = "warning" if settings.log_level == "info" and not serves else settings.log_level
    configure_logging(level, settings.log_format, settings.secrets())
    if arguments.command != "check":
        for warning in unknown_settings():
            logging.getLogger(__name__).warning("%s", warning)
    try:
        return _perform(arguments, settings)
    except (CannotDo, PortInUse, PrivateRedisError, SnapshotError, StartupError) as error:
        _tell(Redactor(settings.secrets())(str(error)))
        return FAILED
    except BrokenPipeError:
        # As when a long list is piped to `head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return FAILED


def _perform(arguments: argparse.Namespace, settings: Settings) -> int:
    match arguments.command:
        case "check":
            return 0 if run_loop(check(settings, arguments.chat)) else FAILED
        case "playground":
            run_loop(run_playground(settings, arguments.host, arguments.port))
        case "run" if arguments.or_playground and not settings.token:
            _tell(HOW_TO_GET_A_TOKEN, "", "Until then, here is the playground, which needs none.")
            run_loop(run_playground(settings, _PLAYGROUND_HOST, DEFAULT_PORT))
        case _ if not settings.token:
            _tell(HOW_TO_GET_A_TOKEN, "", "To try the bot without one, run `tgbot playground`.")
            return BAD_SETTINGS
        case "run":
            run_loop(run_bot(settings))
        case "backup":
            run_loop(backup(settings, arguments.file, arguments.keep))
        case "restore":
            run_loop(restore(settings, arguments.file, replace=arguments.replace))
        case _:
            run_loop(_operate(arguments, settings))
    return 0


async def _operate(arguments: argparse.Namespace, settings: Settings) -> None:
    async with console(settings) as bot:
        match arguments.command:
            case "stats":
                await looking.stats(bot, arguments.json)
            case "tables":
                await looking.tables(bot, arguments.json)
            case "table":
                await looking.table(bot, arguments.id, arguments.json)
            case "replay":
                await _replaying.replay(bot, arguments.id)
            case "close":
                await steering.close(bot, arguments.id)
            case "resume":
                await steering.resume(bot, arguments.id)
            case "block":
                await steering.block(bot, arguments.id)
            case "unblock":
                await steering.unblock(bot, arguments.id)
            case "drain":
                await steering.drain(bot, not arguments.off)
            case "announce":
                await steering.announce(bot, " ".join(arguments.text))


def _with_dashed_id(argv: list[str]) -> list[str]:
    """A table that an earlier release opened may have an id that looks like an option."""
    dashed = [each for each in argv[1:] if re.fullmatch(r"-[\w-]{7}", each)]
    if dashed and argv[0] in _ABOUT_A_TABLE and "--" not in argv:
        return [*(each for each in argv if each != dashed[0]), "--", dashed[0]]
    return argv


def _tell(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("expected a number up to 65535")
    return int(text)


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("expected a whole number, 1 or more")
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
        "--port", type=_port, default=DEFAULT_PORT, help="default: %(default)s; 0: any free one"
    )

    checking = commands.add_parser("check", help="check the settings, the token and Redis")
    checking.add_argument("--chat", type=int, metavar="ID", help="try each kind of call there")

    saving = commands.add_parser("backup", help="save games and standings to a file")
    saving.add_argument("file", type=Path)
    saving.add_argument(
        "--keep", type=_positive, metavar="N", help="take FILE for a folder of the last N backups"
    )

    restoring = commands.add_parser("restore", help="load a backup, while the bot is stopped")
    restoring.add_argument("file", type=Path)
    restoring.add_argument("--replace", action="store_true", help="discard the bot's present data")

    looks = [
        commands.add_parser("stats", help="show how the bot is used"),
        commands.add_parser("tables", help="list the live tables"),
    ]
    for name, purpose in _ABOUT_A_TABLE.items():
        command = commands.add_parser(name, help=purpose)
        command.add_argument("id", help="from `tgbot tables`")
        looks += [command] if name == "table" else []
    for command in looks:
        command.add_argument("--json", action="store_true")
    for name, purpose in (
        ("block", "shut a chat or a person out"),
        ("unblock", "let them in again"),
    ):
        commands.add_parser(name, help=purpose).add_argument("id", type=int)
    draining = commands.add_parser("drain", help="open no new tables")
    draining.add_argument("--off", action="store_true", help="open them again")
    announcing = commands.add_parser("announce", help="write to every chat with a live table")
    announcing.add_argument("text", nargs="+")
    return parser
