# SPDX-License-Identifier: GPL-2.0
"""scripts/apply either applies every patch, or changes no file and reports the cause."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from fake_project import (
    KERNEL_CHANGES,
    LINES,
    MAKEFILE,
    PATCHED,
    PERF_CHANGES,
    PRISTINE,
    commit_all,
    limit_file_size,
    read_files,
    take_snapshot,
    write_files,
)
from project import run
from tiers import mark_extended

PATCHED_OUTPUT = "kernel: patched\nperf: patched\n"
ALREADY_PATCHED_OUTPUT = "kernel: already patched\nperf: already patched\n"


@pytest.mark.parametrize("repository", [None, "my linux", "."], ids=["tarball", "git", "nested"])
def test_apply_and_undo_are_idempotent(fake_project, repository):
    if repository:
        commit_all(fake_project.home / repository)

    assert fake_project.run("apply", "my linux") == PATCHED_OUTPUT
    assert read_files(fake_project.tree) == PATCHED
    before = take_snapshot(fake_project.tree)
    assert fake_project.run("apply", ".", cwd=fake_project.tree) == ALREADY_PATCHED_OUTPUT
    assert take_snapshot(fake_project.tree) == before

    assert fake_project.run("apply", "--undo", fake_project.tree).count("patches removed") == 2
    assert fake_project.run("apply", fake_project.tree, "--undo").count("not patched") == 2
    assert read_files(fake_project.tree) == PRISTINE


@pytest.mark.parametrize(
    ("series", "changes"), [("kernel", KERNEL_CHANGES), ("perf", PERF_CHANGES)]
)
def test_only_option_applies_one_series(fake_project, series, changes):
    assert fake_project.run("apply", "--only", series, fake_project.tree) == f"{series}: patched\n"
    assert read_files(fake_project.tree) == PRISTINE | changes
    assert f"{series}: already patched" in fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree) == PATCHED


def test_dependent_patches_apply_and_revert(fake_project):
    later = "--- a/arch/old.c\n+++ b/arch/old.c\n@@ -1,2 +1,2 @@\n-kernel\n+later\n line 0\n"
    write_files(fake_project.root, {"patches/7.3/kernel/0003-later.patch": later})
    fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree)["arch/old.c"] == "later\n" + LINES
    assert fake_project.run("apply", fake_project.tree) == ALREADY_PATCHED_OUTPUT
    fake_project.run("apply", "--undo", fake_project.tree)
    assert read_files(fake_project.tree) == PRISTINE


def test_uncommitted_changes_are_preserved(fake_project):
    commit_all(fake_project.tree)
    local_changes = {"arch/old.c": LINES + "mine\n", "lib/walker/notes": "mine\n"}
    write_files(fake_project.tree, local_changes)
    run("git", "-C", fake_project.tree, "add", "arch")
    (fake_project.tree / "arch/old.c").chmod(0o755)
    status = run("git", "-C", fake_project.tree, "status", "--short")

    fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree) == PATCHED | local_changes | {
        "arch/old.c": "kernel\n" + LINES + "mine\n"
    }
    fake_project.run("apply", "--undo", fake_project.tree)
    assert read_files(fake_project.tree) == PRISTINE | local_changes
    assert (fake_project.tree / "arch/old.c").stat().st_mode & 0o777 == 0o755
    assert run("git", "-C", fake_project.tree, "status", "--short") == status


def test_git_configuration_is_ignored(fake_project):
    write_files(fake_project.home, {".gitconfig": "[core]\nautocrlf = true\n"})
    fake_project.environment["GIT_DIR"] = "elsewhere"
    fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree) == PATCHED


@pytest.mark.parametrize(
    "makefile",
    [
        MAKEFILE + "EXTRAVERSION = -rc2-vendor+\nKERNELVERSION = 1\nVERSION = 2\n",
        MAKEFILE.replace("\n", "\r\n"),
        "\ufeff" + MAKEFILE,
        "  VERSION:=7 # vendor\nPATCHLEVEL\t?= 3\n",
        "# VERSION = 5\nexport VERSION = 6\nPATCHLEVEL = 1\nSUBLEVEL = 118\nNAME = Curry Ramen",
        "VERSION = 6 \nPATCHLEVEL = 12\nSUBLEVEL =\nEXTRAVERSION = .1-rt8-v7l+\n",
    ],
)
def test_makefile_version_syntax_is_parsed(fake_project, makefile):
    write_files(fake_project.tree, {"Makefile": makefile})
    assert fake_project.run("apply", fake_project.tree) == PATCHED_OUTPUT


@pytest.mark.parametrize(
    ("contents", "expected_errors"),
    [
        ({"Makefile": MAKEFILE.replace("= 3", "= 30")}, ["is Linux 7.30", "for 5.10 to 7.3"]),
        ({"Makefile": "VERSION = 5\nPATCHLEVEL = 4\n"}, ["is Linux 5.4", "for 5.10 to 7.3"]),
        ({"Makefile": "all:\n"}, ["cannot read VERSION"]),
        ({"tools/perf/old.c": "other\n"}, ["perf/0002-edit.patch", "tools/perf/old.c", "differ"]),
        ({"lib/walker/new.c": "mine\n"}, ["0001-walker.patch", "new.c: already exists"]),
        ({"arch/old.c": LINES.replace("\n", "\r\n")}, ["arch/old.c", "CRLF"]),
        ({"arch/old.c": KERNEL_CHANGES["arch/old.c"]}, ["conflicts with", "arch/old.c"]),
    ],
)
def test_unsupported_or_conflicting_tree_is_rejected(fake_project, contents, expected_errors):
    write_files(fake_project.tree, contents)
    output = fake_project.run_expecting_failure("apply", fake_project.tree)
    assert all(error in output for error in expected_errors), output


@pytest.mark.parametrize(("major", "minor"), [(5, 10), (6, 0)])
def test_only_the_kernel_is_patched_before_6_1(fake_project, major, minor):
    makefile = {"Makefile": f"VERSION = {major}\nPATCHLEVEL = {minor}\n"}
    tree = write_files(fake_project.tree, makefile)
    for command in (("apply", "--only", "perf", tree), ("select-patches", "perf", tree, "output")):
        output = fake_project.run_expecting_failure(*command)
        assert f"is Linux {major}.{minor}" in output and "make static-perf" in output

    kernel_report, perf_report = fake_project.run("apply", tree).splitlines()
    assert kernel_report == "kernel: patched"
    assert perf_report.startswith("perf: skipped") and "make static-perf" in perf_report
    assert read_files(tree) == PRISTINE | KERNEL_CHANGES | makefile
    fake_project.run("apply", "--undo", tree)
    assert read_files(tree) == PRISTINE | makefile


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["my linus"], "no such directory: my linus"),
        (["my linux/arch"], "not the root of a Linux tree"),
        (["my linux/Makefile"], "unpack it first"),
        (["my", "linux"], "expected one TREE argument, got 2"),
        ([], "expected one TREE argument, got 0"),
        (["--only", "both", "my linux"], "--only must be kernel or perf, got 'both'"),
        (["--redo", "my linux"], "unknown option: --redo"),
    ],
)
def test_invalid_arguments_are_rejected(fake_project, arguments, expected_error):
    assert expected_error in fake_project.run_expecting_failure("apply", *arguments)


def test_missing_series_is_an_error(fake_project):
    shutil.rmtree(fake_project.root / "patches/7.3/perf")
    assert "no perf series" in fake_project.run_expecting_failure("apply", fake_project.tree)


def test_undo_rejects_modified_overlay_file(fake_project):
    fake_project.run("apply", fake_project.tree)
    write_files(fake_project.tree, {"tools/perf/ehabi/new.c": "backend\nmine\n"})
    assert "tools/perf/ehabi/new.c" in fake_project.run_expecting_failure(
        "apply", "--undo", fake_project.tree
    )


def test_upgrade_requires_undo_with_old_release(fake_project, tmp_path):
    fake_project.run("apply", fake_project.tree)
    old_release = shutil.copytree(fake_project.root, tmp_path / "old_release", symlinks=True)
    write_files(fake_project.root, {"kernel/lib/walker/new.c": "better\n"})
    for undo in [], ["--undo"]:
        assert "contains another release" in fake_project.run_expecting_failure(
            "apply", *undo, fake_project.tree
        )

    run(old_release / "scripts/apply", "--undo", fake_project.tree)
    assert fake_project.run("apply", fake_project.tree) == PATCHED_OUTPUT
    assert read_files(fake_project.tree) == PATCHED | {"lib/walker/new.c": "better\n"}


def test_perf_series_applies_to_tools_only_tree(fake_project):
    (fake_project.tree / "Kconfig").unlink()
    shutil.rmtree(fake_project.tree / "arch")
    assert fake_project.run("apply", "--only", "perf", fake_project.tree) == "perf: patched\n"


def test_write_error_is_not_reported_as_conflict(fake_project):
    # With this limit, the largest file can be copied but not patched.
    text = LINES * 100
    write_files(fake_project.tree, {"arch/old.c": text})
    limit = limit_file_size(len(text))
    output = fake_project.run_expecting_failure("apply", fake_project.tree, preexec_fn=limit)
    assert "No file in" in output and "conflict" not in output


def list_call_numbers(program, fake_project, *arguments):
    """Number the calls to `program` that scripts/apply makes, on a copy of the tree."""
    call_log = fake_project.inject_failure(program, 0, ":")
    fake_project.run(
        "apply", *arguments, shutil.copytree(fake_project.tree, fake_project.home / "copy")
    )
    numbers = range(1, len(call_log.read_text()) + 1)
    assert numbers
    return numbers


def test_failure_of_any_copy_rolls_back(fake_project):
    for call_number in list_call_numbers("cp", fake_project):
        fake_project.inject_failure("cp", call_number, "echo No space left on device >&2; exit 1")
        output = fake_project.run_expecting_failure("apply", fake_project.tree)
        assert "No space left" in output and "No file in" in output


@pytest.mark.parametrize("undo", [[], ["--undo"]], ids=["apply", "undo"])
@pytest.mark.parametrize(
    "injected_failure", ["kill -INT 0", *mark_extended("exit 1", "kill -TERM 0")]
)
def test_failure_or_signal_at_any_rename_rolls_back(fake_project, injected_failure, undo):
    if undo:
        fake_project.run("apply", fake_project.tree)
    for call_number in list_call_numbers("mv", fake_project, *undo):
        fake_project.inject_failure("mv", call_number, injected_failure)
        assert "No file in" in fake_project.run_expecting_failure("apply", *undo, fake_project.tree)


@pytest.mark.extended
def test_next_run_rolls_back_after_sigkill(fake_project):
    for call_number in list_call_numbers("mv", fake_project):
        fake_project.inject_failure("mv", call_number, "kill -KILL 0")
        assert fake_project.run_unchecked("apply", fake_project.tree).returncode == -9
        assert fake_project.run("apply", fake_project.tree).endswith(PATCHED_OUTPUT)
        assert read_files(fake_project.tree) == PATCHED
        fake_project.run("apply", "--undo", fake_project.tree)


def test_concurrent_runs_are_serialized(fake_project):
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(lambda _: fake_project.run("apply", fake_project.tree), range(4)))
    assert sorted(output.endswith(PATCHED_OUTPUT) for output in outputs) == [
        False,
        False,
        False,
        True,
    ]
    assert read_files(fake_project.tree) == PATCHED
