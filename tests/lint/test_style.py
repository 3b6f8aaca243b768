# SPDX-License-Identifier: GPL-2.0
"""checkpatch on our C and our patches, and the linters for our scripts."""

import re
import shutil

import pytest

from project import PROJECT, SERIES, build_target, find_files, list_patches, run, run_unchecked
from tiers import mark_extended

PATCHES = [patch for series in SERIES for patch in list_patches(series)]
PATCHES += [PROJECT / path for path in find_files("*.patch", under="patches/mail")]
# These add the same files as the kernel series does, under tools/.
CORE_COPIES = [patch for patch in PATCHES if "-tools-core-" in patch.name]

# Sign-offs are the submitter's to add, and one patch updates MAINTAINERS for its whole series.
PATCH_EXEMPTIONS = ("--no-signoff", "--ignore=FILE_PATH_CHANGES")

# The spelling of libelf's, libdw's, libc's, Lua's and Arm's names is not ours to choose.
LIBRARY_NAME = re.compile(r"CAMELCASE: .*<(G?Elf|Dwarf|Dwfl|PRIx|lua_|TTBRx_)\w*>$")


def run_checkpatch(*arguments):
    """Return the findings, one per line."""
    linux = build_target("source")
    command = [linux / "scripts/checkpatch.pl", f"--root={linux}", "--strict", "--show-types"]
    # checkpatch writes a cache to its working directory.
    output = run_unchecked(*command, "--terse", "--no-summary", *arguments, cwd=linux.parent).stdout
    return "\n".join(line for line in output.splitlines() if not LIBRARY_NAME.search(line))


def list_shell_scripts():
    shebang = re.compile(rb"#!.*\b(ba)?sh\b")
    scripts = [path for path in find_files("*") if shebang.match((PROJECT / path).read_bytes())]
    return sorted({*scripts, *find_files("*.sh")})


def list_python_scripts(under):
    shebang = re.compile(rb"#!.*\bpython3\b")
    candidates = find_files("*", under=under)
    return [p for p in candidates if p.suffix == ".py" or shebang.match((PROJECT / p).read_bytes())]


# The overlays are checked as patches, since checkpatch's rules depend on the path in Linux.
def test_checkpatch_accepts_test_sources(tmp_path):
    sources = find_files("*.[chS]", "*.cpp", under="tests")
    assert sources
    # checkpatch cannot read a path with a space, which the project's may have.
    run("cp", "--parents", *sources, tmp_path, cwd=PROJECT)
    findings = run_checkpatch("--file", *(tmp_path / source for source in sources))
    assert not findings, findings


@pytest.mark.parametrize(
    "patch",
    [
        *(patch for patch in PATCHES if patch not in CORE_COPIES),
        *mark_extended(*CORE_COPIES),
    ],
    ids=lambda patch: patch.name,
)
def test_checkpatch_accepts_patch(patch):
    findings = run_checkpatch(*PATCH_EXEMPTIONS, patch)
    assert not findings, findings


def test_checkpatch_runs_in_strict_mode(tmp_path):
    source = tmp_path / "bad.c"
    source.write_text("// SPDX-License-Identifier: GPL-2.0\nint a;\n\n\nint b;\n")
    assert "CHECK:LINE_SPACING" in run_checkpatch("--file", source)


def test_shellcheck():
    run("shellcheck", *list_shell_scripts(), cwd=PROJECT)


def test_ruff():
    ruff = shutil.which("ruff") or build_target("ruff")
    run(ruff, "check", "--no-cache", *list_python_scripts("."), cwd=PROJECT)


def test_mypy():
    sources = [path for path in list_python_scripts(".") if path.parts[0] != "tests"]
    options = ["--strict", "--scripts-are-modules", "--cache-dir=/dev/null"]
    run("/usr/bin/python3", "-m", "mypy", *options, *sources, cwd=PROJECT)
