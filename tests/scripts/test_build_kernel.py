# SPDX-License-Identifier: GPL-2.0
"""scripts/build and scripts/build-kernel produce a kernel only with the requested configuration."""

import subprocess
from pathlib import Path

import pytest

from fake_project import MAKEFILE, write_files

# A fake Kbuild. It rejects two options, and its image is a copy of its configuration.
KBUILD = """
allnoconfig:
	grep -v 'UNMET\\|UNKNOWN' $(KCONFIG_ALLCONFIG) >$(O)/.config
olddefconfig:
	sed -i '/UNMET\\|UNKNOWN/d' $(O)/.config
	echo >>$(O)/olddefconfig-calls
zImage Image:
	@eval "$$INJECTED_FAILURE"
	install -D $(O)/.config $(O)/arch/$(ARCH)/boot/$@
"""


@pytest.fixture(autouse=True)
def buildable_tree(fake_project):
    empty = ["kernel/configs/tiny.config", "kernel/configs/tiny-base.config", "fs/9p/Kconfig"]
    write_files(fake_project.tree, dict.fromkeys(empty, ""))
    write_files(fake_project.tree, {"Makefile": MAKEFILE + KBUILD, "Kconfig": "config UNMET\n"})
    fake_project.environment["PERF_THUMB_LINUX"] = "my linux"


def request_options(fake_project, *options):
    config = "".join(f"{option}=y\n" for option in options)
    write_files(fake_project.root, {"scripts/guest/kernel.config": config})


def build_image(fake_project) -> str:
    path = fake_project.run("build", "kernel-stock", stderr=subprocess.DEVNULL).strip()
    return Path(path).read_text()


def get_build_error(fake_project, **options) -> str:
    return fake_project.run_expecting_failure("build", "kernel-stock", **options)


def test_only_older_version_may_lack_option(fake_project):
    request_options(fake_project, "CONFIG_UNKNOWN", "CONFIG_GOOD")
    assert "did not accept CONFIG_UNKNOWN=y" in get_build_error(fake_project)
    older_makefile = MAKEFILE.replace("VERSION = 7", "VERSION = 6")
    write_files(fake_project.tree, {"Makefile": older_makefile + KBUILD})
    assert "CONFIG_GOOD=y" in build_image(fake_project)
    request_options(fake_project, "CONFIG_UNMET")
    assert "did not accept CONFIG_UNMET=y" in get_build_error(fake_project)


def test_rejected_option_is_reported_and_does_not_affect_next_build(fake_project):
    request_options(fake_project, "CONFIG_GOOD")
    expected = build_image(fake_project)
    request_options(fake_project, "CONFIG_UNMET")
    assert "did not accept CONFIG_UNMET=y" in get_build_error(fake_project)
    request_options(fake_project, "CONFIG_GOOD")
    assert build_image(fake_project) == expected


def test_guest_variable_selects_arm64(fake_project):
    assert "CONFIG_COMPAT=y" not in build_image(fake_project)
    fake_project.environment["PERF_THUMB_GUEST"] = "arm64"
    assert "CONFIG_COMPAT=y" in build_image(fake_project)


@pytest.mark.parametrize(
    ("injected_failure", "message"),
    [("kill -INT 0", ""), ("echo No space left on device; exit 1", "No space left on device")],
)
def test_interrupted_build_returns_no_stale_image(fake_project, injected_failure, message):
    build_image(fake_project)
    request_options(fake_project, "CONFIG_NEW")
    environment = fake_project.environment | {"INJECTED_FAILURE": injected_failure}
    output = get_build_error(fake_project, env=environment)
    assert message in output and "boot/zImage\n" not in output
    assert "CONFIG_NEW=y" in build_image(fake_project)


def test_fragment_is_verified_unless_disabled(fake_project):
    write_files(fake_project.home, {"my config": "CONFIG_GOOD=y\nCONFIG_UNMET=y\n"})
    arguments = ("--config", "my config", "my linux", "output")
    fake_project.run("build-kernel", "--no-verify", *arguments)
    assert (fake_project.home / "output/.config").read_text() == "CONFIG_GOOD=y\n"
    error = fake_project.run_expecting_failure("build-kernel", *arguments)
    assert "did not accept CONFIG_UNMET=y" in error


def test_kconfig_runs_again_only_after_an_input_changes(fake_project):
    def count_kconfig_runs():
        fake_project.run("build-kernel", "--config", "fragment", "my linux", "output")
        return (fake_project.home / "output/olddefconfig-calls").read_text().count("\n")

    write_files(fake_project.home, {"fragment": "CONFIG_GOOD=y\n"})
    assert [count_kconfig_runs(), count_kconfig_runs()] == [1, 1]
    write_files(fake_project.home, {"fragment": "CONFIG_NEW=y\n"})
    assert count_kconfig_runs() == 2
    count_kconfig_runs()
    write_files(fake_project.tree, {"lib/Kconfig": "config NEW\n"})
    assert count_kconfig_runs() == 3
