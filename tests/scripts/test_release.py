# SPDX-License-Identifier: GPL-2.0
"""The release tarball and a fresh clone are each self-contained."""

import re
import tarfile
from pathlib import Path

import pytest

from fake_project import commit_all, limit_file_size, read_files, write_files
from partial_tree import create_partial_checkout, create_partial_tree, run_export
from project import SERIES, list_patches, run
from project_copy import copy_project, get_sample_fraction, run_demo
from trees import run_git
from yocto_layer import run_patch_task


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """The roots of an unpacked tarball and of a clone. Tests must not modify them."""
    directory = tmp_path_factory.mktemp("release") / "my downloads"
    repository = copy_project(directory / "my checkout")
    tarball = run(repository / "scripts/release", repository / "dist").strip()
    run("tar", "-xf", tarball, cwd=directory)
    run("git", "clone", repository.as_uri(), "clone", cwd=directory)
    # Break any reference to the original.
    repository.rename(directory / "moved")
    (tarball_root,) = directory.glob("perf-thumb-*")
    return {"tarball": tarball_root, "clone": directory / "clone"}


@pytest.mark.parametrize("download", ["tarball", "clone"])
def test_apply_works_from_download(downloads, download, tmp_path):
    create_partial_tree(tmp_path / "linux", *SERIES)
    output = run(downloads[download] / "scripts/apply", "linux", cwd=tmp_path)
    assert output == "kernel: patched\nperf: patched\n"
    assert (tmp_path / "linux/include/linux/arm32_unwind.h").is_file()
    assert (tmp_path / "linux/tools/perf/util/ehabi/backend.c").is_file()


def test_tarball_differs_from_clone_only_in_series_directories(downloads):
    run("diff", "-r", "--no-dereference", "--exclude=.git", "--exclude=7.3", *downloads.values())


@pytest.mark.parametrize("series", SERIES)
def test_tarball_has_series_for_git_am(downloads, series, tmp_path):
    root, tree = downloads["tarball"], tmp_path / "linux"
    expected = {patch.name: patch.read_text() for patch in list_patches(series)}
    patches = sorted(root.glob(f"patches/7.3/{series}/*.patch"))
    assert {patch.name: patch.read_text() for patch in patches} == expected

    run_git(create_partial_checkout(tree, series), "am", *patches)
    run(root / "scripts/select-patches", series, tree, tmp_path / "selected")
    assert read_files(tmp_path / "selected") == expected


def test_export_works_from_tarball(downloads, tmp_path):
    tree = create_partial_checkout(tmp_path / "linux", "kernel")
    result = run_export("kernel", tree, scripts=downloads["tarball"] / "scripts")
    assert result.returncode == 0, result.stdout
    assert f"has {len(list_patches('kernel')) + 1} patches" in result.stdout


def test_yocto_layer_works_from_tarball(downloads, tmp_path):
    tree = create_partial_tree(tmp_path / "linux", "kernel")
    assert (downloads["tarball"] / "meta-perf-thumb/conf/layer.conf").is_file()
    result = run_patch_task(tree, "kernel", project=downloads["tarball"])
    assert result.returncode == 0, result.stdout
    assert (tree / "include/linux/arm32_unwind.h").is_file()


@pytest.mark.extended
@pytest.mark.xdist_group("demo")
def test_demo_works_from_tarball(downloads):
    output = run_demo(downloads["tarball"])
    stock, walker, backend, *_ = map(float, re.findall(r"samples, ([\d.]+)% under main", output))
    assert stock < 5 and walker > 99 and backend > 99, output

    results = Path(re.search(r"The recordings are in (.*)\.", output)[1])
    assert get_sample_fraction(results / "before.svg", "Worker::long_method") < 0.05
    assert get_sample_fraction(results / "after.svg", "Worker::long_method") > 0.95
    assert len(re.findall(r"% +fun_\w+ \[blocking\]", output)) >= 5, output
    assert get_sample_fraction(results / "stripped.svg", "main") > 0.8
    assert get_sample_fraction(results / "stripped.off-cpu.svg", "main") > 0.3


@pytest.fixture
def tagged_project(fake_project):
    commit_all(fake_project.root)
    run("git", "-C", fake_project.root, "tag", "--no-sign", "v1.2")
    return fake_project


def test_tarball_is_tagged_commit_plus_generated_patches(tagged_project):
    committed = read_files(tagged_project.root)
    write_files(tagged_project.root, {"notes": "private\n", "kernel/lib/notes": "private\n"})
    config = "[core]\nautocrlf = true\n[tar]\numask = 077\n"
    write_files(tagged_project.home, {".gitconfig": config})
    assert tagged_project.run("release", "my dist") == "my dist/perf-thumb-1.2.tar.gz\n"

    tarball = tagged_project.home / "my dist/perf-thumb-1.2.tar.gz"
    run("tar", "-xf", tarball, cwd=tagged_project.home)
    released = read_files(tagged_project.home / "perf-thumb-1.2")
    for name in ("kernel/0001-walker", "perf/0001-backend"):
        assert "private" not in released.pop(f"patches/7.3/{name}.patch")
    assert released == committed
    with tarfile.open(tarball) as archive:
        assert archive.getmember("perf-thumb-1.2/scripts/apply").mode == 0o755


def test_tarball_is_reproducible(tagged_project):
    first = tagged_project.home / tagged_project.run("release", "first").strip()
    tagged_project.environment["TZ"] = "XYZ-9"
    second = tagged_project.home / tagged_project.run("release", "second", umask=0o077).strip()
    assert first.read_bytes() == second.read_bytes()

    commit_time = int(run_git(tagged_project.root, "log", "--format=%ct"))
    with tarfile.open(first) as archive:
        assert {member.mtime for member in archive} == {commit_time}


def test_overlay_overrides_generated_patch_in_tarball(fake_project):
    write_files(fake_project.root, {"patches/7.3/kernel/0001-walker.patch": "stale\n"})
    fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree)["lib/walker/new.c"] == "walker\n"


def test_uncommitted_changes_are_rejected(tagged_project):
    write_files(tagged_project.root, {"kernel/lib/walker/new.c": "better\n"})
    output = tagged_project.run_expecting_failure("release", "dist")
    assert "commit these changes first" in output and "walker/new.c" in output


def test_enclosing_repository_is_not_released(fake_project):
    commit_all(fake_project.home)
    assert "not a git checkout" in fake_project.run_expecting_failure("release", "dist")


def test_write_error_preserves_previous_tarball(tagged_project):
    tarball = tagged_project.home / tagged_project.run("release", "dist").strip()
    before = tarball.read_bytes()
    # Only the tarball, which is written last, exceeds this limit.
    preexec_fn = limit_file_size(len(before) - 1)
    tagged_project.run_expecting_failure("release", "dist", preexec_fn=preexec_fn)
    assert [path.read_bytes() for path in tarball.parent.iterdir()] == [before]
