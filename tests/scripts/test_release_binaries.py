# SPDX-License-Identifier: GPL-2.0
"""make release writes working static perfs, with their licences, source and checksums."""

import re

import pytest

from project import SCRIPTS, run, run_unchecked
from project_copy import copy_project, run_make

LINKED_SOURCES = {"bzip2", "elfutils", "glibc", "libtraceevent", "libzstd", "xz-utils", "zlib"}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The output directory, with its archives unpacked in place."""
    repository = copy_project(tmp_path_factory.mktemp("binaries") / "my checkout")
    run_make(repository, "release")
    for archive in list(repository.glob("dist/*.tar*")):
        run("tar", "-xf", archive, cwd=archive.parent)
    return repository / "dist"


@pytest.mark.extended
@pytest.mark.xdist_group("release")
def test_checksums_cover_every_archive(dist):
    (checksums,) = dist.glob("*.sha256")
    verified = re.findall("(.*): OK", run("sha256sum", "--check", checksums, cwd=dist))
    assert sorted(verified) == sorted(path.name for path in dist.glob("*.tar*"))
    assert len(verified) == 4


@pytest.mark.extended
@pytest.mark.xdist_group("release")
@pytest.mark.parametrize(("arch", "qemu"), [("armhf", "qemu-arm"), ("arm64", "qemu-aarch64")])
def test_static_perf_runs_and_has_its_licences(dist, arch, qemu):
    (directory,) = dist.glob(f"*-{arch}")
    run(qemu, directory / "perf", "check", "feature", "ehabi-unwind")
    assert (directory / "board-check").is_file() == (arch == "armhf")
    assert "GNU GENERAL PUBLIC LICENSE" in (directory / "COPYING").read_text()
    assert {path.stem for path in directory.glob("licenses/*.copyright")} > LINKED_SOURCES
    source_archives = re.findall(
        r"perf-thumb-\S+\.tar(?:\.gz)?", (directory / "NOTICE").read_text()
    )
    assert [(dist / name).is_file() for name in source_archives] == [True, True]


@pytest.mark.extended
@pytest.mark.xdist_group("release")
def test_sources_have_linux_and_each_library(dist):
    (directory,) = dist.glob("*-sources")
    assert (directory / "linux.tar.xz").stat().st_size > 100e6
    descriptions = list(directory.glob("*.dsc"))
    assert {path.name.split("_")[0] for path in descriptions} == LINKED_SOURCES
    for description in descriptions:
        entries = re.findall(r"^ ([0-9a-f]{64}) \d+ (\S+)$", description.read_text(), re.M)
        checksums = "".join(f"{digest}  {name}\n" for digest, name in entries)
        run("sha256sum", "--check", input=checksums, stdin=None, cwd=directory)


def test_other_tarball_is_rejected(tmp_path):
    run("tar", "-czf", tmp_path / "other.tar.gz", "-C", SCRIPTS, "apply")
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    result = run_unchecked(SCRIPTS / "release-binaries", tmp_path / "other.tar.gz", env=environment)
    assert result.returncode == 1 and "is not the output of scripts/release" in result.stdout
