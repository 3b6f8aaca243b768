# SPDX-License-Identifier: GPL-2.0
"""W=1, sparse and coccicheck report nothing in our C."""

import os
import re
import shlex
import shutil

import pytest

from kbuild import create_guest_build, get_output_directory
from project import PROJECT, build_target, find_files, run
from tiers import mark_extended

# Debian's sparse lacks this keyword, and Kbuild then builds without checking anything.
SPARSE = "sparse -D__typeof_unqual__=__typeof__"
CHECK_OPTIONS = ("W=1", "C=1", f"CHECK={SPARSE}")

KERNEL_SOURCES = [str(path.relative_to("kernel")) for path in find_files("*.c", under="kernel")]
PERF_SOURCES = [
    path.relative_to("tools-perf-overlay")
    for path in find_files("*.c", under="tools-perf-overlay")
    if "tests" not in path.parts
]


@pytest.fixture(params=["arm", *mark_extended("arm64")])
def guest_build(request):
    """The guest's kernel. The checks compile against it with M=, and leave its objects alone."""
    output = get_output_directory({"arm": "kernel", "arm64": "kernel-arm64"}[request.param])
    return create_guest_build(output.name, request.param)


def test_kernel_code_passes_w1_and_sparse(guest_build, tmp_path):
    # arm builds every file, and arm64 most of them.
    sources = [
        source
        for source in KERNEL_SOURCES
        if (guest_build.output / source).with_suffix(".o").exists()
    ]
    is_arm = "CONFIG_ARM=y" in guest_build.read_config()
    assert set(KERNEL_SOURCES if is_arm else ["lib/arm32_unwind/walker/uaccess.c"]) <= set(sources)

    tree = build_target("kernel-source")
    for directory in ("lib/arm32_unwind", "kernel/events"):
        shutil.copytree(tree / directory, tmp_path / directory)
    (tmp_path / "Kbuild").write_text("obj-y := lib/arm32_unwind/ kernel/events/\n")
    targets = [source.removesuffix(".c") + ".o" for source in sources]
    output = guest_build.make(*CHECK_OPTIONS, f"M={tmp_path}", *targets)
    assert not re.search(r"\b(warning|error):", output, re.IGNORECASE), output
    checked = re.findall(r"^  CHECK .*?((?:lib|kernel)/(?:arm32|events)\S+)$", output, re.MULTILINE)
    assert set(sources) <= set(checked), output


def test_w1_and_sparse_report_injected_errors(guest_build, tmp_path):
    (tmp_path / "Kbuild").write_text("obj-y := bad.o\n")
    (tmp_path / "bad.c").write_text(
        "#include <linux/uaccess.h>\n"
        "int peek(int __user *p);\n"
        "int peek(int __user *p) { int unread; unread = 1; return *p; }\n"
    )
    output = guest_build.make(*CHECK_OPTIONS, f"M={tmp_path}", "bad.o")
    assert "warning: dereference of noderef expression" in output
    assert "[-Wunused-but-set-variable]" in output


@pytest.mark.extended
def test_coccicheck_reports_only_an_injected_error(tmp_path):
    for overlay in ("kernel", "tools-perf-overlay"):
        shutil.copytree(PROJECT / overlay, tmp_path / overlay)
    (tmp_path / "bad.c").write_text("void f(int a)\n{\n\tif (a) {\n\t};\n}\n")
    linux = build_target("source")
    settings = {"srctree": linux, "srcroot": ".", "MODE": "report", "J": "1", "DEBUG_FILE": "log"}
    output = run(linux / "scripts/coccicheck", cwd=tmp_path, env=os.environ | settings)
    assert re.findall(r"^\./.*", output, re.MULTILINE) == ["./bad.c:4:2-3: Unneeded semicolon"]


@pytest.mark.parametrize("source", PERF_SOURCES, ids=str)
def test_perf_code_passes_sparse(source):
    command_file = build_target("perf-host").parent / source.with_name(f".{source.stem}.o.cmd")
    command = re.search(r"^cmd_\S+ := (.*)", command_file.read_text(), re.MULTILINE)[1]
    options = [word for word in shlex.split(command) if word.startswith(("-I", "-D", "-std"))]
    # sparse cannot evaluate the assertions in hashmap.h, which the compiler has checked.
    options.append("-D_Static_assert(...)=")
    output = run(*SPARSE.split(), *options, source, cwd=build_target("perf-source") / "tools/perf")
    assert not output, output
