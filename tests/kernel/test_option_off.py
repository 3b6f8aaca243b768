# SPDX-License-Identifier: GPL-2.0
"""With the option off, the patched tree compiles to the code of a stock kernel with its fixes."""

import re
from itertools import takewhile

import pytest

from kbuild import KernelBuild, get_output_directory, list_edited_files
from project import CROSS, build_target, list_patches, run
from trees import link_linux_tree

pytestmark = pytest.mark.extended

# A central header is included by hundreds of objects, and each would be compiled twice.
MAX_OBJECTS_PER_FILE = 8
SEARCHED_DIRECTORIES = ("arch/arm", "kernel", "mm", "fs", "lib", "init")
# With the option off, a 32-bit kernel compiles nothing from these.
UNUSED_DIRECTORIES = ("arch/arm64/", "kernel/unwind/")
FIRST_FEATURE_PATCH = "perf-callchain-state"


@pytest.fixture
def tree_with_fixes():
    """Linux with the first patches of the series, which fix bugs in every configuration."""
    with link_linux_tree() as tree:
        patches = list_patches("kernel")
        for fix in takewhile(lambda patch: FIRST_FEATURE_PATCH not in patch.name, patches):
            assert "\nnew file mode" not in fix.read_text()
            run("git", "--git-dir=/dev/null", "apply", fix, cwd=tree)
        yield tree


def select_objects():
    """All of arch/arm/kernel, and for each edited file, some objects that depend on it."""
    output = get_output_directory("kernel-stock")
    command_files = {
        path: path.read_text()
        for directory in SEARCHED_DIRECTORIES
        for path in sorted((output / directory).rglob(".*.o.cmd"))
    }
    targets = {"arch/arm/kernel/"}
    for name in list_edited_files():
        if name.endswith((".c", ".h", ".S")) and not name.startswith(UNUSED_DIRECTORIES):
            dependents = [path for path, text in command_files.items() if f"linux/{name}" in text]
            assert dependents, f"the guest's kernel does not compile {name}"
            for path in dependents[:MAX_OBJECTS_PER_FILE]:
                targets.add(str(path.relative_to(output).with_name(path.stem[1:])))
    return sorted(target for target in targets if not re.match(r"arch/arm/kernel/.", target))


def disassemble_target(output, target):
    path = target + "built-in.a" if target.endswith("/") else target
    return run(f"{CROSS}objdump", "--disassemble", "--reloc", path, cwd=output)


def find_differing_targets(first_output, second_output, targets):
    return [
        target
        for target in targets
        if disassemble_target(first_output, target) != disassemble_target(second_output, target)
    ]


def test_code_is_unchanged(tree_with_fixes):
    # WARN_ON() compiles its line number into the code, and the patches move lines.
    stock, patched = (
        KernelBuild(tree, "option-off", "--guest", config="# CONFIG_BUG is not set\n")
        for tree in (tree_with_fixes, build_target("kernel-source"))
    )
    assert "# CONFIG_ARM_USER_UNWIND is not set" in patched.read_config()

    targets = select_objects()
    stock.make("--silent", *targets)
    patched.make("--silent", *targets)
    assert find_differing_targets(stock.output, patched.output, targets) == []


def test_comparison_detects_the_walker():
    targets = ["arch/arm/kernel/", "arch/arm/kernel/perf_callchain.o"]
    outputs = map(get_output_directory, ("kernel-stock", "kernel"))
    assert find_differing_targets(*outputs, targets) == targets
