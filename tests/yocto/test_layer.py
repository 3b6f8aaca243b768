# SPDX-License-Identifier: GPL-2.0
"""The layer's tasks on real Linux sources. docs/yocto.md lists the manual tests with BitBake."""

import re
import shutil
import time

import pytest

from partial_tree import create_partial_tree
from project import CROSS, CROSS_ARM64, PROJECT, SERIES, build_target, run
from trees import copy_from_linux, init_repository, run_git
from yocto_layer import CLASS_FUNCTIONS, CLASS_TEXT, run_patch_task, run_task

WALKER, BACKEND = "lib/arm32_unwind", "tools/perf/util/ehabi"


@pytest.fixture
def tree(tmp_path):
    return create_partial_tree(tmp_path / "linux", *SERIES)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    """Shared so that Kconfig's host programs are built once. Each test overwrites .config."""
    return tmp_path_factory.mktemp("output")


def run_configure_task(output_directory, arch, config, source_target="kernel-source"):
    (output_directory / ".config").write_text(
        f"CONFIG_EXPERT=y\n# CONFIG_PERF_EVENTS is not set\n{config}\n"
    )
    return run_task(
        "perf_thumb_configure",
        S=build_target(source_target),
        B=output_directory,
        ARCH=arch,
        CROSS_COMPILE=CROSS if arch == "arm" else CROSS_ARM64,
    )


def test_selected_series_are_applied(tree):
    for series, expected in (("perf", [BACKEND]), ("kernel perf", [WALKER, BACKEND])):
        result = run_patch_task(tree, series)
        assert result.returncode == 0, result.stdout
        assert [name for name in (WALKER, BACKEND) if (tree / name).is_dir()] == expected


@pytest.mark.extended
def test_patch_task_reruns_after_recipe_restores_a_file(tree):
    restore = f'cp --remove-destination "{build_target("source")}/lib/Makefile" "$S/lib/"'
    for _ in range(2):
        result = run_patch_task(tree, "kernel", restore)
        assert result.returncode == 0, result.stdout
        assert "arm32_unwind" in (tree / "lib/Makefile").read_text()


@pytest.fixture
def checkout(tree):
    """As in Linux, .gitignore matches the .kunitconfig that the kernel series adds."""
    (tree / ".gitignore").write_text(".*\n")
    return init_repository(tree)


def patch_kernel_yocto(checkout, series, recipe_command=":"):
    """Run do_patch, and return the subjects of all commits, newest first."""
    result = run_patch_task(checkout, series, recipe_command, is_kernel_yocto=True)
    assert result.returncode == 0, result.stdout
    return run_git(checkout, "log", "--format=%s").splitlines()


def test_commit_has_exactly_the_series_and_is_ignored_by_devtool(checkout):
    recipe_command = 'echo "# vendor" >>"$S/Kconfig"; touch "$S/vendor.c"'
    subjects = patch_kernel_yocto(checkout, "kernel perf", recipe_command)
    assert subjects == ["Apply perf-thumb", "Linux"]
    assert run_git(checkout, "status", "--porcelain", "--ignored") == " M Kconfig\n?? vendor.c\n"
    assert "%% ignore" in run_git(checkout, "log", "-1", "--format=%b").splitlines()


def test_commit_hash_is_reproducible(checkout):
    patch_kernel_yocto(checkout, "kernel")
    expected_hash = run_git(checkout, "rev-parse", "HEAD")
    run_git(checkout, "reset", "--hard", "HEAD^")
    run_git(checkout, "config", "user.name", "Another Builder")
    # The time stamps of commits have a resolution of 1 s.
    time.sleep(1)
    patch_kernel_yocto(checkout, "kernel")
    assert run_git(checkout, "rev-parse", "HEAD") == expected_hash


def test_rerun_keeps_one_commit_above_the_recipe_patches(checkout):
    patch_kernel_yocto(checkout, "kernel")
    recipe_command = 'git -C "$S" commit --no-gpg-sign --all --allow-empty --message=Vendor'
    subjects = patch_kernel_yocto(checkout, "kernel", recipe_command)
    assert subjects == ["Apply perf-thumb", "Vendor", "Linux"]
    assert run_git(checkout, "diff", "HEAD~2", "HEAD~1") == ""


def test_rerun_keeps_a_later_commit(checkout):
    patch_kernel_yocto(checkout, "kernel")
    run_git(checkout, "commit", "--allow-empty", "--message=User")
    assert patch_kernel_yocto(checkout, "kernel") == ["User", "Apply perf-thumb", "Linux"]
    assert run_git(checkout, "status", "--porcelain") == ""


@pytest.mark.parametrize("is_workspace", [False, True])
def test_fragment_is_added_to_the_devtool_baseline(tmp_path, is_workspace):
    source, config = tmp_path / "linux", tmp_path / ".config"
    copy_from_linux(source, "scripts/kconfig/merge_config.sh")
    (source / WALKER).mkdir(parents=True)
    config.write_text("CONFIG_SMP=y\n")
    baseline = source / ".config.baseline"
    if is_workspace:
        shutil.copy(config, baseline)
        (source / ".config.new").symlink_to(config)

    result = run_task("oe_runmake() { :; }; perf_thumb_configure", S=source, B=tmp_path)
    assert result.returncode == 0, result.stdout
    if is_workspace:
        assert baseline.read_text() == config.read_text() != "CONFIG_SMP=y\n"
    else:
        assert not baseline.exists()


def test_unsupported_kernel_version_fails_the_build(tmp_path):
    (tmp_path / "Makefile").write_text("VERSION = 5\nPATCHLEVEL = 4\n")
    (tmp_path / "Kconfig").touch()
    (tmp_path / "tools/perf").mkdir(parents=True)
    result = run_patch_task(tmp_path, "kernel perf")
    assert result.returncode == 1
    assert re.search(r"ERROR: .*Linux 5\.4.*PREFERRED_VERSION_linux-vendor", result.stdout, re.S)


@pytest.mark.extended
@pytest.mark.parametrize(
    ("arch", "config"), [("arm", "CONFIG_SMP=y"), ("arm64", "CONFIG_COMPAT=y")]
)
def test_config_fragment_is_merged(output_directory, arch, config):
    result = run_configure_task(output_directory, arch, config)
    assert result.returncode == 0, result.stdout
    lines = (output_directory / ".config").read_text().splitlines()
    assert {config, "CONFIG_ARM_USER_UNWIND=y"} <= set(lines)


@pytest.mark.extended
@pytest.mark.parametrize(("arch", "missing"), [("arm", "CONFIG_MMU"), ("arm64", "CONFIG_COMPAT")])
def test_unmet_config_dependency_fails_the_build(output_directory, arch, missing):
    result = run_configure_task(output_directory, arch, f"# {missing} is not set")
    assert result.returncode == 1
    pattern = f"ERROR: CONFIG_ARM_USER_UNWIND=y is missing from.*{missing}.*PERF_THUMB_SERIES"
    assert re.search(pattern, result.stdout, re.S)


def test_unpatched_external_tree_fails_the_build(output_directory):
    result = run_configure_task(output_directory, "arm", "", source_target="source")
    assert result.returncode == 1
    assert re.search("ERROR: .*is not patched.*scripts/apply", result.stdout)


def list_signature_files():
    """Expand file-checksums as get_checksums() in BitBake's lib/bb/checksum.py does."""
    files = set()
    for pattern in re.findall(r"\$\{PERF_THUMB_DIR\}/(\S+):True", CLASS_TEXT):
        matches = list(PROJECT.glob(pattern))
        assert matches, pattern
        for match in matches:
            files.update(match.rglob("*") if match.is_dir() else [match])
    return {path.relative_to(PROJECT) for path in files if path.is_file()}


def test_signature_covers_every_input_of_the_tasks(tree, tmp_path):
    """A project with only the hashed files must produce the same tree as the complete project."""
    signature_files = list_signature_files()
    assert {"Kconfig.fragment", ".kunitconfig"} <= {path.name for path in signature_files}
    # Only older kernel versions read the backports.
    backports = (path for path in (PROJECT / "patches/backports").rglob("*") if path.is_file())
    assert {path.relative_to(PROJECT) for path in backports} <= signature_files

    project = tmp_path / "project"
    for path in signature_files:
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / path, project / path)
    expected_tree = shutil.copytree(tree, tmp_path / "expected")
    run(PROJECT / "scripts/apply", expected_tree)
    run(project / "scripts/apply", tree)
    run("diff", "-r", expected_tree, tree)
    run(project / "scripts/select-patches", "kernel", tree, tmp_path / "patches")


def test_shellcheck_accepts_class_functions(tmp_path):
    (tmp_path / "class.sh").write_text(f"set -e\n{CLASS_FUNCTIONS}")
    run("shellcheck", "--shell=sh", tmp_path / "class.sh")
