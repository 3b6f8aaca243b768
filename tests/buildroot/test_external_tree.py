# SPDX-License-Identifier: GPL-2.0
"""external.mk's hooks on real Linux sources. docs/buildroot.md lists the manual tests."""

import re
import shutil
from pathlib import Path

import pytest

from partial_tree import create_partial_tree
from project import PROJECT, SERIES, run, run_unchecked

WALKER, BACKEND = "lib/arm32_unwind", "tools/perf/util/ehabi"
STEPS = ("patch", "configure", "build")


def run_steps(tree, *steps, **overrides):
    variables = {
        "BR2_EXTERNAL_PERF_THUMB_PATH": PROJECT / "buildroot",
        "BR2_PERF_THUMB": "y",
        "BR2_PERF_THUMB_WALKER": "y",
        "LINUX_DIR": tree,
        "LINUX_REDIST_SOURCES_DIR": tree.parent,
        **overrides,
    }
    assignments = [f"{name}={value}" for name, value in variables.items()]
    makefile = Path(__file__).with_name("stand_in.mk")
    return run_unchecked("make", "--silent", "-f", makefile, *assignments, *steps, cwd=tree.parent)


def assert_steps_succeed(tree, *steps, **overrides):
    result = run_steps(tree, *steps, **overrides)
    assert result.returncode == 0, result.stdout


@pytest.fixture
def linux_tree(tmp_path):
    return create_partial_tree(tmp_path / "linux", *SERIES)


@pytest.fixture(scope="module")
def configured_tree(tmp_path_factory):
    """Patched and configured with both options. Tests must not modify it."""
    tree = create_partial_tree(tmp_path_factory.mktemp("configured") / "linux", *SERIES)
    assert_steps_succeed(tree, *STEPS)
    return tree


def test_option_adds_both_series_and_the_fragment(configured_tree):
    assert (configured_tree / WALKER).is_dir()
    assert (configured_tree / BACKEND).is_dir()
    expected_options = re.findall("^CONFIG_.*", (PROJECT / "Kconfig.fragment").read_text(), re.M)
    assert (configured_tree / ".config").read_text().splitlines() == expected_options


def test_disabled_option_changes_nothing(linux_tree, tmp_path):
    expected_tree = shutil.copytree(linux_tree, tmp_path / "expected")
    assert_steps_succeed(linux_tree, *STEPS, "legal-info", BR2_PERF_THUMB="")
    run("diff", "-r", expected_tree, linux_tree)
    assert not (tmp_path / "series").exists()


def test_backend_alone_through_a_symlink(linux_tree, tmp_path):
    link = tmp_path / "external"
    link.symlink_to(PROJECT / "buildroot")
    variables = {"BR2_PERF_THUMB_WALKER": "", "BR2_EXTERNAL_PERF_THUMB_PATH": link}
    assert_steps_succeed(linux_tree, *STEPS, **variables)
    existing_paths = [path for path in (WALKER, BACKEND, ".config") if (linux_tree / path).exists()]
    assert existing_paths == [BACKEND]

    result = run_steps(linux_tree, "build")
    assert result.returncode != 0
    assert re.search(f"{WALKER} is missing.*make linux-dirclean", result.stdout, re.S)


@pytest.mark.parametrize(("major", "minor"), [(4, 19), (5, 10)])
def test_unsupported_kernel_fails_the_patch_step(linux_tree, major, minor):
    (linux_tree / "Makefile").write_text(f"VERSION = {major}\nPATCHLEVEL = {minor}\n")
    result = run_steps(linux_tree, "patch")
    assert result.returncode != 0
    assert f"is Linux {major}.{minor}" in result.stdout


def test_dropped_option_fails_the_build(configured_tree, tmp_path):
    tree = shutil.copytree(configured_tree, tmp_path / "linux")
    run("sed", "-i", "/ARM_USER_UNWIND/d", tree / ".config")
    result = run_steps(tree, "build")
    assert result.returncode != 0
    assert "CONFIG_ARM_USER_UNWIND=y is missing" in result.stdout


def test_unpatched_override_fails_with_a_working_remedy(linux_tree):
    result = run_steps(linux_tree, "configure", "build", LINUX_OVERRIDE_SRCDIR=linux_tree)
    assert result.returncode != 0
    run("sh", "-c", re.search("^Run: (.*) && make", result.stdout, re.M)[1])
    assert_steps_succeed(linux_tree, "build", "legal-info", LINUX_OVERRIDE_SRCDIR=linux_tree)
    # Buildroot archives the override's source, which already has the patches.
    assert not (linux_tree.parent / "series").exists()


def test_legal_info_reproduces_the_patched_source(configured_tree, linux_tree, tmp_path):
    (tmp_path / "series").write_text("vendor.patch\n")
    assert_steps_succeed(configured_tree, "legal-info", LINUX_REDIST_SOURCES_DIR=tmp_path)
    first_patch, *patches = (tmp_path / "series").read_text().splitlines()
    assert first_patch == "vendor.patch"
    for patch in patches:
        run("patch", "-d", linux_tree, "-p1", "--no-backup-if-mismatch", "-i", tmp_path / patch)
    run("diff", "-r", "--exclude=.config", configured_tree, linux_tree)
