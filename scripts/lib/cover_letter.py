# SPDX-License-Identifier: GPL-2.0
"""Usage: cover_letter.py PROJECT TEMPLATE

Prints a cover letter. These directives in TEMPLATE include other files, so that each measurement
is stored once. A SECTION, such as docs/speed.md#Reading, extends to the next heading.

    @file PATH                         another template
    @text SECTION                      its text, which must be paragraphs and lists
    @table SECTION ROWS [COLUMN...]    the rows of its first table that match a regular expression
"""

import re
import shlex
import sys
import textwrap
from itertools import dropwhile, takewhile
from pathlib import Path

WIDTH = 72


def read_section(project: Path, name: str) -> str:
    """Return the text of the section `name`, without links and emphasis."""
    path, heading = name.split("#")
    page = (project / path).read_text()
    match = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", page, re.MULTILINE | re.DOTALL)
    if not match:
        raise ValueError(f"{path} has no heading '{heading}'")
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(r"\*\*|`", "", match[1]))


def format_prose(markdown: str) -> str:
    blocks = [block.strip() for block in re.split(r"\n\n|\n(?=- )", markdown)]
    return "\n\n".join(
        textwrap.fill(
            " ".join(block.split()),
            WIDTH,
            subsequent_indent="  " if block.startswith("- ") else "",
            break_on_hyphens=False,
        )
        for block in blocks
        if block
    )


def format_table(markdown: str, row_pattern: str, *column_names: str) -> str:
    table_lines = dropwhile(lambda line: not line.startswith("|"), markdown.splitlines())
    header, separator, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in takewhile(bool, table_lines)
    )
    rows = [row for row in rows if re.search(row_pattern, " ".join(row))]
    if not rows:
        raise ValueError(f"no row matches '{row_pattern}'")

    columns = []
    for index in map(header.index, column_names or header):
        cells = [row[index] for row in (header, *rows)]
        align = str.rjust if separator[index].endswith(":") else str.ljust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(("", *row)).rstrip() for row in zip(*columns, strict=True))


def expand_directive(project: Path, line: str) -> str:
    match shlex.split(line) if line.startswith("@") else None:
        case None:
            return line
        case ["@file", path]:
            return render_letter(project, path)
        case ["@text", name]:
            return format_prose(read_section(project, name))
        case ["@table", name, rows, *columns]:
            return format_table(read_section(project, name), rows, *columns)
    raise ValueError("unknown directive")


def render_letter(project: Path, template: str) -> str:
    parts = []
    for line in (project / template).read_text().splitlines():
        try:
            parts.append(expand_directive(project, line))
        except (OSError, ValueError) as error:
            sys.exit(f"{template}: {line}: {error}")
    return "\n".join(parts)


if __name__ == "__main__":
    print(render_letter(Path(sys.argv[1]), sys.argv[2]))
