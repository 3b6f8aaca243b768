# SPDX-License-Identifier: GPL-2.0
"""The series match the overlays, and apply to Linux."""

import shutil

import pytest

from partial_tree import create_partial_tree
from project import (
    PROJECT,
    SCRIPTS,
    SERIES,
    build_target,
    list_patches,
    list_touched_paths,
    run,
    run_unchecked,
)
from trees import copy_touched_files, init_repository, run_git

PREVIOUS_RELEASE = "e16f0cf"
PATCHED_OUTPUT = "kernel: patched\nperf: patched\n"


def assert_matches_built_source(tree, series):
    paths = list_touched_paths(*list_patches(series))
    assert paths
    for path in paths:
        expected = (build_target(f"{series}-source") / path).read_bytes()
        assert (tree / path).read_bytes() == expected, path


def test_message_files_match_overlays():
    run(SCRIPTS / "refresh-patches", "--check")


@pytest.mark.parametrize("series", SERIES)
def test_git_am_applies_each_series_independently(series, tmp_path):
    create_partial_tree(tmp_path, series)
    run_git(init_repository(tmp_path), "am", "--whitespace=error", *list_patches(series))
    assert_matches_built_source(tmp_path, series)


@pytest.mark.extended
def test_both_series_apply_and_revert(tmp_path):
    tree = create_partial_tree(tmp_path / "linux", *SERIES)
    original = shutil.copytree(tree, tmp_path / "original")

    assert run(SCRIPTS / "apply", tree) == PATCHED_OUTPUT
    assert run(SCRIPTS / "apply", tree) == "kernel: already patched\nperf: already patched\n"
    run(SCRIPTS / "apply", "--undo", "--only", "perf", tree)
    assert_matches_built_source(tree, "kernel")
    run(SCRIPTS / "apply", "--undo", tree)
    run("diff", "-r", original, tree)


@pytest.mark.extended
def test_upgrade_from_previous_release(tmp_path):
    """Follow "Upgrading" in docs/applying.md. Requires the project's git history."""
    old_release = tmp_path / "old-release"
    run_git(tmp_path, "clone", "--shared", "--no-checkout", PROJECT, "clone")
    run_git(tmp_path / "clone", "worktree", "add", old_release, PREVIOUS_RELEASE)
    tree = create_partial_tree(tmp_path / "linux", *SERIES)
    copy_touched_files(tree, *old_release.glob("patches/7.3/*/*.patch"))
    expected_tree = shutil.copytree(tree, tmp_path / "expected")
    run(SCRIPTS / "apply", expected_tree)

    assert run(old_release / "scripts/apply", tree) == PATCHED_OUTPUT
    old_tree = shutil.copytree(tree, tmp_path / "old")
    for options in ([], ["--undo"]):
        result = run_unchecked(SCRIPTS / "apply", *options, tree)
        assert result.returncode == 1 and 'see "Upgrading"' in result.stdout, result.stdout
        run("diff", "-r", old_tree, tree)

    run(old_release / "scripts/apply", "--undo", tree)
    assert run(SCRIPTS / "apply", tree) == PATCHED_OUTPUT
    run("diff", "-r", expected_tree, tree)


@pytest.mark.parametrize("feature", ["debuginfod", "off-cpu"])
def test_feature_applies_without_the_rest_of_the_series(feature, tmp_path):
    patches = [patch for patch in list_patches("perf") if feature in patch.name]
    assert len(patches) == 2 and not any("ehabi" in patch.read_text() for patch in patches)
    copy_touched_files(tmp_path, *patches)
    run_git(init_repository(tmp_path), "am", *patches)
