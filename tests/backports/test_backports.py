# SPDX-License-Identifier: GPL-2.0
"""The series apply to and compile on Debian's kernels, or the one that LINE or LINUX selects."""

import os
import re
import shutil

import pytest

from kbuild import SMALL_CONFIG, KernelBuild
from project import CROSS, SCRIPTS, SERIES, build_target, list_patches, list_touched_paths, run
from trees import init_repository, link_linux_tree, run_git

# To build_target(), an empty version is the kernel that the user selected.
IS_SELECTED = os.environ.get("PERF_THUMB_LINE") or os.environ.get("PERF_THUMB_LINUX")
OLDER_VERSIONS = [""] if IS_SELECTED else ["5.10", "6.1", "6.12"]
VERSIONS = OLDER_VERSIONS if IS_SELECTED else [*OLDER_VERSIONS, "7.3"]

PERF_SKIPPED = (
    "perf: skipped. The perf series needs Linux 6.1 or later. "
    "Use the static perf instead: make static-perf\n"
)

HOOK = re.compile(r"\b(?:arm_user_unwind|(?:arch_)?perf_callchain(?!_store)|perf_pending)\w*(?=\()")


def select_patches(series, tree, output_directory):
    run(SCRIPTS / "select-patches", series, tree, output_directory)
    return sorted(output_directory.iterdir())


def list_series(version):
    """The series that the kernel `version` can have."""
    makefile = (build_target("source", version) / "Makefile").read_text()
    return ["kernel"] if "\nVERSION = 5\n" in makefile else SERIES


@pytest.mark.parametrize("version", VERSIONS)
def test_series_apply(version):
    perf_report = "perf: patched\n" if "perf" in list_series(version) else PERF_SKIPPED
    with link_linux_tree(version) as tree:
        assert run(SCRIPTS / "apply", tree) == "kernel: patched\n" + perf_report


@pytest.mark.extended
@pytest.mark.parametrize("version", VERSIONS)
def test_apply_in_parts_and_undo(version):
    source = build_target("source", version)
    with link_linux_tree(version) as tree:
        if "perf" in list_series(version):
            only_perf = (SCRIPTS / "apply", "--only", "perf", tree)
            assert run(*only_perf) == "perf: patched\n"
            assert run(SCRIPTS / "apply", tree) == "kernel: patched\nperf: already patched\n"
            assert run(*only_perf, "--undo") == "perf: patches removed\n"
        else:
            run(SCRIPTS / "apply", tree)
        assert run(SCRIPTS / "apply", "--only", "kernel", tree) == "kernel: already patched\n"
        run(SCRIPTS / "apply", "--undo", tree)
        run("diff", "--recursive", "--no-dereference", source, tree)


@pytest.mark.parametrize("version", VERSIONS)
def test_git_am_and_patch_need_no_fuzz(version, tmp_path):
    source = build_target("source", version)
    selected = [
        patch
        for series in list_series(version)
        for patch in select_patches(series, source, tmp_path / series)
    ]
    patch_tree, git_tree = tmp_path / "patch", tmp_path / "git"
    patch_tree.mkdir()
    existing = [name for name in list_touched_paths(*selected) if (source / name).exists()]
    run("cp", "--parents", *existing, patch_tree, cwd=source)
    shutil.copytree(patch_tree, git_tree)

    for patch in selected:
        run("patch", "-p1", "--fuzz=0", "--no-backup-if-mismatch", "-fi", patch, cwd=patch_tree)
    run_git(init_repository(git_tree), "am", *selected)
    run("diff", "--recursive", "--exclude=.git", patch_tree, git_tree)


def list_added_hooks(patch_files):
    """One (file, function) pair for each call of a hook that the patches add to upstream files."""
    hooks = []
    for patch in patch_files:
        for diff in patch.read_text().split("\ndiff --git a/")[1:]:
            if "\nnew file mode" not in diff:
                added = "".join(re.findall(r"^\+.*", diff, re.MULTILINE))
                hooks += [(diff.split()[0], name) for name in HOOK.findall(added)]
    return sorted(hooks)


@pytest.mark.parametrize("version", OLDER_VERSIONS)
def test_backports_drop_no_hook(version, tmp_path):
    """A backport that omitted a hook would compile, and keep cached rules for unmapped code."""
    expected = list_added_hooks(list_patches("kernel"))
    assert ("mm/rmap.c", "perf_callchain_update_vma") in expected
    selected = select_patches("kernel", build_target("source", version), tmp_path / "patches")
    assert list_added_hooks(selected) == expected


@pytest.mark.extended
@pytest.mark.parametrize("arch", ["arm", "arm64"])
@pytest.mark.parametrize("version", OLDER_VERSIONS)
def test_kernel_objects_compile(version, arch, tmp_path):
    tree = build_target("kernel-source", version)
    build = KernelBuild(
        tree,
        f"objects-{arch}",
        *("--arch", arch, "--walker", "--no-verify", "--config", SMALL_CONFIG),
        config="".join(f"CONFIG_{name}=y\n" for name in ("WERROR", "COMPAT", "FTRACE")),
    )
    assert {"CONFIG_ARM_USER_UNWIND_KUNIT_TEST=y", "CONFIG_UPROBES=y"} <= build.read_config()

    edited = list_touched_paths(*select_patches("kernel", tree, tmp_path / "patches"))
    directories = (f"arch/{arch}/", "kernel/events/", "mm/")
    sources = [path for path in edited if path.endswith(".c") and path.startswith(directories)]
    objects = [path[:-1] + "o" for path in sources]
    build.make("--silent", *objects, "lib/arm32_unwind/")


@pytest.mark.extended
@pytest.mark.parametrize("version", OLDER_VERSIONS)
def test_perf_links_the_backend(version):
    assert " T ehabi__get_entries" in run(f"{CROSS}nm", build_target("perf", version))
