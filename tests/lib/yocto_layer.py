# SPDX-License-Identifier: GPL-2.0
"""Runs the shell functions of the Yocto layer's class in /bin/sh, as Debian has no BitBake."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from project import PROJECT, run_unchecked

_BITBAKE_STUBS = """
bbnote() { echo "$*"; }
bbfatal() { echo "ERROR: $*"; exit 1; }
oe_runmake() { make "$@"; }
"""

# A task's PATH has only the programs in OpenEmbedded's HOSTTOOLS. This must remain a subset.
_HOST_TOOLS = (
    "awk basename bash cat chmod cmp comm cp cut diff dirname env find flock git grep head ln ls "
    "mkdir mktemp mv readlink realpath rm rmdir sed sort tail tar touch tr uniq wc xargs"
)

_DEFAULT_VARIABLES = {
    "PN": "linux-vendor",
    "PERF_THUMB_DIR": PROJECT,
    "PATCH_GIT_USER_NAME": "Test",
    "PATCH_GIT_USER_EMAIL": "patch@example.invalid",
}

CLASS_TEXT = (PROJECT / "meta-perf-thumb/classes-recipe/perf-thumb.bbclass").read_text()
CLASS_FUNCTIONS = "".join(re.findall(r"^\w+\(\) \{\n.*?^\}\n", CLASS_TEXT, re.M | re.S))


def run_task(commands: str, **variables):
    """Run `commands` with the class's functions defined, and `variables` in the environment."""
    variables = _DEFAULT_VARIABLES | variables
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    script = _BITBAKE_STUBS + CLASS_FUNCTIONS + commands
    return run_unchecked("/bin/sh", "-ec", script, env=environment)


def run_patch_task(
    tree: Path,
    series: str,
    recipe_command: str = ":",
    project: Path = PROJECT,
    is_kernel_yocto: bool = False,
):
    """Run do_patch, whose own body is `recipe_command`, with its prefuncs and postfuncs."""
    commands = f"perf_thumb_unpatch; {recipe_command}; perf_thumb_patch"
    if is_kernel_yocto:
        commands += "; perf_thumb_commit"
    with tempfile.TemporaryDirectory() as tool_directory:
        for name in _HOST_TOOLS.split():
            Path(tool_directory, name).symlink_to(shutil.which(name))
        return run_task(
            commands, S=tree, PERF_THUMB_SERIES=series, PERF_THUMB_DIR=project, PATH=tool_directory
        )
