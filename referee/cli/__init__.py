"""The command line. Exit status: 0 a verdict or success, 3 unsure, 2 an unusable file or wrong usage."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from referee.cli.arguments import COMMANDS, parse_arguments
from referee.cli.console import UNUSABLE, complain
from referee.cli.remedies import unloadable
from referee.diagnostics import keeping_diagnostics
from referee.errors import RefereeError
from referee.language import system_language
from referee.process import import_for_good, prepare_process

_INTERRUPTED = 130
_LONG_RUNNING = ("serve", "watch", "demo", "calibrate")  # these outlive a failure, and log it


def run() -> NoReturn:
    """The `referee` command."""
    status = main()
    gc.freeze()  # spares a last search for garbage
    sys.exit(status)


def main(words: Sequence[str] | None = None) -> int:
    prepare_process()
    language = system_language()
    try:
        args = parse_arguments(sys.argv[1:] if words is None else words)
        language = args.lang or language
        module = import_for_good(f"referee.cli.{COMMANDS[args.command][0]}")
        with keeping_diagnostics() if args.command in _LONG_RUNNING else nullcontext():
            return int(getattr(module, args.command)(args))
    except RefereeError as error:
        complain(error.worded(language))
    except ImportError as error:
        complain(unloadable(error).worded(language))
    except MemoryError:
        complain("der Arbeitsspeicher reicht nicht" if language == "de" else "not enough memory")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return UNUSABLE
