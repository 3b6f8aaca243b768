# SPDX-License-Identifier: GPL-2.0
"""Each commit of both series compiles without warnings, and uses no symbol of a later one.

The tests compile the files that the series adds or edits, from the first commit that builds them.
A generated patch only adds files, so they compile only after the patches that edit upstream files.
"""

import os
import re
import shlex

import pytest

from kbuild import KernelBuild
from project import (
    build_target,
    is_generated_patch,
    list_patches,
    list_symbols,
    list_touched_paths,
    run,
)
from trees import link_linux_tree

pytestmark = pytest.mark.extended

TARGET_BY_OPTION = {
    "CONFIG_ARM32_UNWIND": "lib/arm32_unwind/",
    "CONFIG_PERF_PENDING_SAMPLES": "kernel/events/pending_sample.o",
    "CONFIG_UNWIND_USER": "kernel/unwind/",
}


@pytest.fixture
def tree():
    with link_linux_tree() as tree:
        yield tree


def apply_series(series, tree):
    """Apply the patches one by one, and yield after each that edits upstream files."""
    for patch in list_patches(series):
        run("git", "--git-dir=/dev/null", "apply", patch, cwd=tree)
        if not is_generated_patch(patch):
            yield patch


def is_new(path):
    return not (build_target("source") / path).exists()


def find_unresolved_symbols(objects):
    return list_symbols("--undefined-only", *objects) - list_symbols("--defined-only", *objects)


def assert_no_use_before_definition(unresolved_by_patch, new_objects):
    our_symbols = list_symbols("--defined-only", *new_objects)
    assert our_symbols
    for patch_name, unresolved in unresolved_by_patch.items():
        assert unresolved & our_symbols == set(), patch_name


def list_kernel_targets(build, arch, edited):
    """The targets that the configuration enables, and the edited files that are always built."""
    config = build.read_config()
    optional = ("arch/", *TARGET_BY_OPTION.values())
    sources = [p for p in edited if p.startswith(f"arch/{arch}/") or not p.startswith(optional)]
    objects = [path[:-1] + "o" for path in sources if path.endswith(".c")]
    enabled = [target for option, target in TARGET_BY_OPTION.items() if f"{option}=y" in config]
    return objects + enabled


@pytest.mark.parametrize("arch", ["arm", "arm64"])
def test_each_kernel_commit_compiles(arch, tree):
    edited, unresolved = set(), {}
    # The walker's options exist only from the commit that adds them.
    build = KernelBuild(tree, "objects", "--arch", arch, "--guest", "--walker", "--no-verify")
    for patch in apply_series("kernel", tree):
        edited.update(list_touched_paths(patch))
        if ("arch/arm64/" in " ".join(list_touched_paths(patch))) == (arch == "arm64"):
            targets = list_kernel_targets(build, arch, sorted(edited))
            assert build.make("--silent", "W=1", "prepare", *targets) == "", patch.name
            unresolved[patch.name] = find_unresolved_symbols(list(build.output.rglob("*.o")))

    core_objects = build.output.glob("lib/arm32_unwind/**/*.o")
    new_objects = [*core_objects, build.output / "kernel/events/pending_sample.o"]
    assert_no_use_before_definition(unresolved, new_objects)


def read_perf_commands(tree):
    """Map each source to its object, working directory and compile command, rebased to `tree`."""
    commands = {}
    for target in ("perf-host", "perf-libunwind"):
        objects = build_target(target).parent
        for command_file in objects.rglob(".*.o.cmd"):
            name = command_file.with_name(command_file.stem[1:]).relative_to(objects)
            cwd = tree / ("tools/lib/perf" if name.parts[0] == "libperf" else "tools/perf")
            text = command_file.read_text().replace("$(pound)", "#")
            text = text.replace(str(build_target("perf-source")), str(tree))
            *words, source = shlex.split(re.search(r"^cmd_\S+ := (.*)", text, re.M)[1])
            if "-c" in words:
                command = [word for word in words[: words.index("-o")] if "-Wp,-M" not in word]
                commands[os.path.relpath(cwd / source, tree)] = name, cwd, [*command, source]
    return commands


def is_built_by_perf(tree, name):
    """Whether an upstream Build file names the object, or the new directory that contains it."""
    while is_new("tools/perf" / name.parent):
        name = name.parent
    return f" {name.name}" in (tree / "tools/perf" / name.parent / "Build").read_text()


def test_each_perf_commit_compiles(tree):
    commands = read_perf_commands(tree)
    touched = list_touched_paths(*list_patches("perf"))
    sources = [path for path in touched if path.endswith((".c", ".S"))]
    objects, unresolved = {}, {}
    for patch in apply_series("perf", tree):
        for path in sources:
            name, cwd, command = commands[path]
            is_added = is_new(path) and (tree / path).exists()
            is_first_build = is_added and path not in objects and is_built_by_perf(tree, name)
            if is_first_build or path in list_touched_paths(patch):
                objects[path] = tree.parent / str(name).replace("/", "-")
                assert run(*command, "-o", objects[path], cwd=cwd) == "", patch.name
        unresolved[patch.name] = find_unresolved_symbols(list(objects.values()))

    assert sorted(objects) == sources
    assert_no_use_before_definition(unresolved, [objects[path] for path in sources if is_new(path)])
