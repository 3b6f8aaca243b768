# SPDX-License-Identifier: GPL-2.0
"""The series compiles in other 32-bit kernels, and Kconfig offers the walker only where it works.

test_kunit.py boots a kernel that clang built.
"""

import pytest

from kbuild import SMALL_CONFIG, KernelBuild, list_edited_files
from project import PROJECT, build_target

pytestmark = pytest.mark.extended

# The options that define each kernel, and whether it can have the walker.
KERNELS = {
    "armv6-and-v7": ("ARCH_MULTI_V6=y ARCH_MULTI_V7=y", True),
    "armv6": ("ARCH_MULTI_V6=y ARCH_MULTI_V7=n", False),
    "armv5": ("ARCH_MULTI_V5=y ARCH_MULTI_V7=n", False),
    "big-endian": ("ARCH_MULTI_V5=y ARCH_MULTI_V7=n CPU_BIG_ENDIAN=y", False),
    "no-mmu": ("MMU=n", False),
}

# Kbuild compiles any file that is named, even one that the configuration excludes.
REQUIRED_OPTION_BY_DIRECTORY = {
    "arch/arm/mm/": "MMU",
    "arch/arm/probes/uprobes/": "UPROBES",
    "arch/arm64/": "ARM64",
    "kernel/unwind/": "UNWIND_USER",
    "mm/": "MMU",
}


def format_config_line(option):
    name, value = option.split("=")
    return f"# CONFIG_{name} is not set" if value == "n" else f"CONFIG_{option}"


def list_edited_objects(config):
    excluded_directories = tuple(
        directory
        for directory, option in REQUIRED_OPTION_BY_DIRECTORY.items()
        if f"CONFIG_{option}=y" not in config
    )
    sources = (path for path in list_edited_files() if path.endswith((".c", ".S")))
    return [path[:-1] + "o" for path in sources if not path.startswith(excluded_directories)]


@pytest.mark.parametrize("kernel", KERNELS)
def test_series_compiles(kernel):
    options, has_walker = KERNELS[kernel]
    requested = [format_config_line(option) for option in f"{options} AEABI=y WERROR=y".split()]
    build = KernelBuild(
        build_target("kernel-source"),
        f"config-{kernel}",
        *("--no-verify", "--config", SMALL_CONFIG, "--config", PROJECT / "Kconfig.fragment"),
        config="\n".join([*requested, ""]),
    )
    config = build.read_config()
    assert {*requested, "CONFIG_PERF_EVENTS=y"} - config == set()
    assert ("CONFIG_ARM_USER_UNWIND=y" in config) == has_walker
    assert ("CONFIG_ARM32_UNWIND=y" in config) == has_walker

    targets = list_edited_objects(config)
    assert "arch/arm/kernel/perf_callchain.o" in targets
    build.make("--silent", *targets, *(["lib/arm32_unwind/"] if has_walker else []))
