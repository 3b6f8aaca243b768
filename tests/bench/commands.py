# SPDX-License-Identifier: GPL-2.0
"""The workloads on which both the walker and unwinding while recording are measured."""

from typing import NamedTuple


class Command(NamedTuple):
    """A bash command, and the files of tests/workloads that it uses."""

    text: str
    files: tuple[str, ...] = ()


def format_shell_loop(process_count: int) -> str:
    return f"for ((i = 0; i < {process_count}; i++)); do /bin/ls /; done"


SQLITE = Command("sqlite3 <database.sql", ("database.sql",))
PYTHON = Command("python3 text_processing.py 12", ("text_processing.py",))
PERL = Command("perl word_count.pl 9", ("word_count.pl",))
SHELL_LOOP = Command(format_shell_loop(200))
