# SPDX-License-Identifier: GPL-2.0
"""Runs scripts/build-kernel in directories of the cache that persist between test runs."""

from pathlib import Path

from project import PROJECT, SCRIPTS, build_target, list_patches, list_touched_paths, run

# Disables what Kconfig enables by default and no test needs.
SMALL_CONFIG = PROJECT / "tests/kernel/small.config"


class KernelBuild:
    """The output directory `name`, beside `tree`.

    `options` are those of scripts/build-kernel, and `config` is one more configuration fragment.
    """

    def __init__(self, tree: Path, name: str, *options: str | Path, config: str = ""):
        self.output = tree.parent / name
        if config:
            fragment = tree.parent / f"{name}.config"
            fragment.write_text(config)
            options = (*options, "--config", fragment)
        self._command = (SCRIPTS / "build-kernel", *options, tree, self.output)

    def make(self, *arguments: str) -> str:
        """Configure the kernel if necessary, then run make if there are `arguments`."""
        return run(*self._command, *arguments)

    def read_config(self) -> set[str]:
        self.make()
        return set((self.output / ".config").read_text().splitlines())


def create_guest_build(name: str, arch: str = "arm", config: str = "") -> KernelBuild:
    """The guest's patched kernel, with the options of `config` added."""
    options = ("--arch", arch, "--guest", "--walker")
    return KernelBuild(build_target("kernel-source"), name, *options, config=config)


def get_output_directory(kernel_target: str) -> Path:
    """Build a kernel target of scripts/build, and return the directory of its objects."""
    return build_target(kernel_target).parents[3]


def list_edited_files() -> list[str]:
    """The upstream files that the kernel series changes."""
    source = build_target("source")
    touched = list_touched_paths(*list_patches("kernel"))
    return [path for path in touched if (source / path).exists()]
