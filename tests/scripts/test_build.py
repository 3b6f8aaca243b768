# SPDX-License-Identifier: GPL-2.0
"""scripts/build keeps its trees synchronized with the project, and never writes to the user's."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fake_project import (
    KERNEL_CHANGES,
    PERF_CHANGES,
    PRISTINE,
    format_insertion_diff,
    limit_file_size,
    read_files,
    take_snapshot,
    write_files,
)
from project import run


@pytest.fixture(autouse=True)
def user_tree(fake_project):
    fake_project.environment["PERF_THUMB_LINUX"] = "my linux"


def run_build(fake_project, target):
    return Path(fake_project.run("build", target, stderr=subprocess.DEVNULL).rstrip("\n"))


def test_each_series_has_its_own_tree_in_the_cache(fake_project):
    assert read_files(run_build(fake_project, "kernel-source")) == PRISTINE | KERNEL_CHANGES
    assert read_files(run_build(fake_project, "perf-source")) == PRISTINE | PERF_CHANGES
    assert read_files(run_build(fake_project, "source")) == PRISTINE
    assert run_build(fake_project, "source").is_relative_to(fake_project.home / ".cache/perf-thumb")


def test_overlay_edit_modifies_no_other_file(fake_project):
    tree = run_build(fake_project, "kernel-source")
    _, before = take_snapshot(tree)
    write_files(fake_project.root, {"kernel/lib/walker/new.c": "better\n"})
    texts, after = take_snapshot(run_build(fake_project, "kernel-source"))
    assert texts["lib/walker/new.c"] == "better\n"
    assert [path for path in after if after[path] != before[path]] == [tree / "lib/walker/new.c"]


def test_removed_change_is_reverted_with_newer_timestamp(fake_project):
    edit_time = (run_build(fake_project, "kernel-source") / "arch/old.c").stat().st_mtime_ns
    (fake_project.root / "patches/7.3/kernel/0002-edit.patch").unlink()
    (fake_project.root / "kernel/lib/walker/new.c").rename(
        fake_project.root / "kernel/lib/walker/newer.c"
    )
    tree = run_build(fake_project, "kernel-source")
    assert read_files(tree) == PRISTINE | {"lib/walker/newer.c": "walker\n"}
    assert (tree / "arch/old.c").stat().st_mtime_ns > edit_time


def test_patched_and_configured_user_tree_is_not_modified(fake_project):
    fake_project.run("apply", write_files(fake_project.tree, {".config": "mine\n"}))
    before = take_snapshot(fake_project.tree)
    assert read_files(run_build(fake_project, "source")) == PRISTINE
    assert take_snapshot(fake_project.tree) == before


def test_change_to_user_tree_is_imported(fake_project):
    run_build(fake_project, "kernel-source")
    write_files(fake_project.tree, {"Kconfig": "mine\n"})
    assert read_files(run_build(fake_project, "kernel-source"))["Kconfig"] == "mine\n"


@pytest.mark.parametrize("name", ["my:linux.tar.gz", "my linux.tar.xz"])
def test_tarball_is_imported(fake_project, name):
    run("tar", "-caf", fake_project.home / name, "my linux", cwd=fake_project.home)
    fake_project.environment["PERF_THUMB_LINUX"] = name
    assert read_files(run_build(fake_project, "source")) == PRISTINE


@pytest.mark.parametrize("program", ["rsync", "make", "cp", "mv"])
@pytest.mark.parametrize("injected_failure", ["exit 1", "kill -INT 0", "kill -KILL 0"])
def test_resumes_after_injected_failure(fake_project, program, injected_failure):
    fake_project.inject_failure(program, 1, injected_failure)
    fake_project.run_expecting_failure("build", "kernel-source")
    assert read_files(run_build(fake_project, "kernel-source")) == PRISTINE | KERNEL_CHANGES


def test_concurrent_builds_are_serialized(fake_project):
    with ThreadPoolExecutor(4) as pool:
        (tree,) = set(pool.map(lambda _: run_build(fake_project, "kernel-source"), range(4)))
    assert read_files(tree) == PRISTINE | KERNEL_CHANGES


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PERF_THUMB_LINUX", "my linus", "no such Linux tree or tarball: my linus"),
        ("PERF_THUMB_LINUX", "my linux/arch", "not the root of a Linux tree"),
        ("PERF_THUMB_LINUX", "my linux/Makefile", "not look like a tar archive"),
        ("PERF_THUMB_CACHE", "my cache", "Set PERF_THUMB_CACHE to a path without spaces"),
        ("PERF_THUMB_CACHE", "/dev/null/cache", "Not a directory"),
    ],
)
def test_invalid_variable_is_reported(fake_project, variable, value, cause):
    fake_project.environment[variable] = value
    assert cause in fake_project.run_expecting_failure("build", "kernel-source")


def test_cache_inside_user_tree_is_rejected(fake_project):
    linux = write_files(fake_project.home / "linux", PRISTINE)
    fake_project.environment |= {"PERF_THUMB_LINUX": "linux", "PERF_THUMB_CACHE": "linux/cache"}
    assert "is inside" in fake_project.run_expecting_failure("build", "source")
    assert read_files(linux) == PRISTINE


def test_conflicting_patch_is_reported(fake_project):
    run_build(fake_project, "source")
    write_files(
        fake_project.root,
        {"patches/7.3/kernel/0003-bad.patch": format_insertion_diff("Kconfig", "text")},
    )
    assert "0003-bad.patch does not apply" in fake_project.run_expecting_failure(
        "build", "kernel-source"
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"PERF_THUMB_LINE": "6.6", "PERF_THUMB_LINUX": ""}, "5.10 6.1 6.12 7.3, but not of '6.6'"),
        ({"PERF_THUMB_LINE": "6.1"}, "either LINE or LINUX, not both"),
        ({"PERF_THUMB_GUEST": "aarch64"}, "arm or arm64, not 'aarch64'"),
    ],
)
def test_invalid_kernel_selection_is_reported(fake_project, settings, cause):
    fake_project.environment |= settings
    assert cause in fake_project.run_expecting_failure("build", "source")


def test_resumes_after_full_disk(fake_project):
    large = {"large.c": "line\n" * 2000}
    write_files(fake_project.tree, large)
    assert "File too large" in fake_project.run_expecting_failure(
        "build", "kernel-source", preexec_fn=limit_file_size(4096)
    )
    assert read_files(run_build(fake_project, "kernel-source")) == PRISTINE | KERNEL_CHANGES | large
