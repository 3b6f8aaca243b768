# SPDX-License-Identifier: GPL-2.0
"""Every KUnit case passes in ARM and Thumb-2 kernels, with and without LPAE, from GCC and clang."""

import json
import re

import pytest

from kbuild import SMALL_CONFIG
from project import CROSS, JOBS, LLVM_VERSION, PROJECT, SCRIPTS, build_target, find_files, run

KUNIT = ("/usr/bin/python3", "-B", "tools/testing/kunit/kunit.py")

# The guest's kernel is the fourth combination.
VARIANTS = {
    "thumb2-clang": ["THUMB2_KERNEL=y", "ARM_LPAE=n"],
    "arm-lpae": ["THUMB2_KERNEL=n", "ARM_LPAE=y"],
    "thumb2-lpae": ["THUMB2_KERNEL=y", "ARM_LPAE=y", "PERF_PENDING_SAMPLES=n"],
}


def iterate_results(group):
    """Yield the name and status of each case in a group of kunit.py's JSON report."""
    yield from ((case["name"], case["status"]) for case in group["test_cases"])
    for child in group["sub_groups"]:
        # A case with parameters is reported as a group.
        yield child["name"], "PASS"
        yield from iterate_results(child)


def assert_every_case_passed(report, source_directory="kernel"):
    paths = find_files("*.c", under=source_directory)
    sources = "".join((PROJECT / path).read_text() for path in paths)
    expected_cases = set(re.findall(r"\bKUNIT_CASE\w*\((\w+)", sources))
    results = list(iterate_results(json.loads(report.read_text())))
    assert expected_cases
    assert [result for result in results if result[1] != "PASS"] == []
    assert expected_cases - {name for name, _ in results} == set()


def assert_no_kernel_warning(log):
    assert not re.findall(r"^.*(?:WARNING:|BUG:|Oops).*", log.read_text(), re.MULTILINE)


# The core's own suites are built for arm only.
@pytest.mark.parametrize(
    ("kernel", "source_directory"),
    [
        pytest.param("kernel", "kernel", id="arm"),
        pytest.param(
            "kernel-arm64", "kernel/lib/arm32_unwind/walker", id="arm64", marks=pytest.mark.extended
        ),
    ],
)
def test_suites_pass_in_guest(kernel, source_directory, tmp_path):
    console, report = tmp_path / "console", tmp_path / "report.json"
    boot = [SCRIPTS / "boot", "--kernel", build_target(kernel), "--perf", build_target("perf")]
    run(*boot, "--smp", "2", "--append", "kunit.enable=1", "--console", console, tmp_path, "true")
    # The kunit.py of Linux 5.10 writes another format.
    run(*KUNIT, "parse", f"--json={report}", console, cwd=build_target("source", "7.3"))
    assert_every_case_passed(report, source_directory)
    assert_no_kernel_warning(console)


@pytest.mark.extended
@pytest.mark.parametrize("variant", VARIANTS)
def test_suites_pass_under_kunit_py(variant, tmp_path):
    """kunit.py configures these kernels itself, which checks the .kunitconfig that we ship."""
    tree, report = build_target("kernel-source"), tmp_path / "report.json"
    output = tree.parent / f"kunit-{variant}"
    output.mkdir(exist_ok=True)
    llvm = f"--make_options=LLVM=-{LLVM_VERSION}"
    options = [
        "--arch=arm",
        llvm if "clang" in variant else f"--cross_compile={CROSS}",
        "--kunitconfig=lib/arm32_unwind/walker",
        f"--kunitconfig={SMALL_CONFIG}",
        *(f"--kconfig_add=CONFIG_{option}" for option in VARIANTS[variant]),
        f"--build_dir={output}",
        f"--jobs={JOBS}",
        f"--json={report}",
    ]
    run("flock", output, *KUNIT, "run", *options, cwd=tree)
    assert_every_case_passed(report)
    assert_no_kernel_warning(output / "test.log")
    assert ("CONFIG_CC_IS_CLANG=y" in (output / ".config").read_text()) == ("clang" in variant)
