# SPDX-License-Identifier: GPL-2.0
"""Applies one mutation at a time to the core, and lists the mutants that pass its unit tests."""

import argparse
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from core import CHECKERS, CORE, get_compile_command, list_core_sources, prepare_suite_sources
from project import run, run_unchecked

# A name, a pattern, and the replacement. Each match gives one mutant.
MUTATIONS = [
    (
        "check removed",
        r"\bif (\([^;{}]*\))(?=\s+(?:return\b|continue;|break;))",
        r"if (\1 && 0)",
    ),
    (
        "offset moved",
        r"(?m)^(#define \w*(?:OFFSET|SIGINFO|_SP|_LR|NR_)\w*\s+)(\(?-?\d+\)?)",
        r"\1(\2 + 4)",
    ),
    ("offset moved", r"(?<=[\w)] [-+] )([248])\b(?! \*)", r"(\1 + 4)"),
]

# A mutant may loop indefinitely. The unmodified suites take less than a second.
CPU_TIMEOUT_SECONDS = 5

# The headers that contain checks or offsets of the unwind step
MUTATED_HEADERS = ("signal_frame.h", "step/frame.h")


def list_c_files() -> list[str]:
    """Return the core's C files, relative to CORE."""
    paths = list_core_sources()
    return [str(path.relative_to(CORE)) for path in paths if path.is_relative_to(CORE)]


def generate_mutants(file: str) -> Iterator[tuple[str, str]]:
    """Yield the description and the source text of each mutant of `file`, relative to CORE."""
    text = (CORE / file).read_text()
    for kind, pattern, replacement in MUTATIONS:
        for match in re.finditer(pattern, text):
            before, after = text[: match.start()], text[match.end() :]
            line_index = before.count("\n")
            line = text.splitlines()[line_index].strip()
            mutant = before + match.expand(replacement) + after
            yield f"{file}:{line_index + 1}: {kind}: {line}", mutant


class SuiteBuild:
    """The unit tests, built in `directory` with one of CHECKERS and a copy of the core."""

    def __init__(self, directory: Path, checker: str):
        self.directory = directory
        self.core_copy = shutil.copytree(CORE, directory / "core")
        self.compile_command = get_compile_command(*CHECKERS[checker], "-O1", "-g0", "-w")
        sources = [*list_core_sources(), *prepare_suite_sources(directory)]
        run(*self.compile_command, "-MMD", "-c", *sources, cwd=directory)
        unmodified = (CORE / "step/step.c").read_text()
        assert self.run_suites("step/step.c", unmodified), f"{checker}: fails with no mutation"

    def list_dependent_sources(self, file: str) -> list[Path]:
        """Return the C files of the core's copy that are `file` or that include it."""
        pattern = re.compile(rf"/{re.escape(Path(file).name)}\s")
        sources = [self.core_copy / name for name in list_c_files()]
        return [
            source
            for source in sources
            if pattern.search((self.directory / f"{source.stem}.d").read_text())
        ]

    def run_suites(self, file: str, text: str) -> bool:
        """Return whether the suites pass with `text` as the contents of `file`."""
        sources = self.list_dependent_sources(file)
        stems = {path.stem for path in sources}
        objects = [path for path in sorted(self.directory.glob("*.o")) if path.stem not in stems]
        program = self.directory / "suites"
        (self.core_copy / file).write_text(text)
        run(*self.compile_command, *sources, *objects, "-o", program)
        shutil.copy(CORE / file, self.core_copy / file)
        return run_unchecked("prlimit", f"--cpu={CPU_TIMEOUT_SECONDS}", program).returncode == 0


class MutationTester:
    def __init__(self, directory: Path):
        self.builds = [SuiteBuild(directory / checker, checker) for checker in CHECKERS]

    def run_mutants(self, file: str) -> Iterator[tuple[str, bool]]:
        """Yield the description of each mutant of `file`, and whether the suites kill it."""
        for description, text in generate_mutants(file):
            yield description, not all(build.run_suites(file, text) for build in self.builds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/mutation/run", description=__doc__)
    parser.add_argument("files", nargs="*", help="file names, such as step.c; by default all")
    names = parser.parse_args().files
    default_files = [*MUTATED_HEADERS, *list_c_files()]
    directories = {(CORE / file).parent for file in default_files}
    paths = (path for directory in directories for path in directory.glob("*.[ch]"))
    files_by_name = {path.name: str(path.relative_to(CORE)) for path in paths}
    if unknown := set(names) - set(files_by_name):
        parser.error(f"not files of the core: {', '.join(sorted(unknown))}")
    counts = Counter()

    with tempfile.TemporaryDirectory() as directory:
        tester = MutationTester(Path(directory))
        for file in [files_by_name[name] for name in names] or default_files:
            for description, is_killed in tester.run_mutants(file):
                counts[is_killed] += 1
                if not is_killed:
                    print(description, flush=True)
    print(f"{counts[True]} of {counts.total()} mutants killed")


if __name__ == "__main__":
    main()
