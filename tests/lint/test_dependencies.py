# SPDX-License-Identifier: GPL-2.0
"""The files of the core, of the walker and of perf's backend have no dependency cycle."""

import re
from graphlib import CycleError, TopologicalSorter

import pytest

from kbuild import get_output_directory
from project import PROJECT, build_target, find_files, list_symbols, run


def find_cycle(dependencies):
    try:
        TopologicalSorter(dependencies).prepare()
    except CycleError as error:
        return [str(path) for path in error.args[1]]
    return None


def find_link_cycle(objects):
    definers = {name: path for path in objects for name in list_symbols("--defined-only", path)}
    return find_cycle(
        {
            path: {definers[name] for name in list_symbols("--undefined-only", path) & {*definers}}
            for path in objects
        }
    )


def find_include_cycle(headers):
    def list_includes(header):
        names = re.findall(r'^#include "(.*)"', header.read_text(), re.MULTILINE)
        return {(header.parent / name).resolve() for name in names}

    return find_cycle({header.resolve(): list_includes(header) for header in headers})


@pytest.mark.parametrize(
    ("source_directory", "object_directory"),
    [("lib/arm32_unwind", "util/ehabi/arm32"), ("perf/util/ehabi", "util/ehabi")],
    ids=["core", "backend"],
)
def test_objects_have_no_cycle(source_directory, object_directory):
    # The build directory may also contain the objects of files that have since been removed.
    sources = build_target("perf-source") / "tools" / source_directory
    output = build_target("perf-host").parent / object_directory
    objects = [output / c.relative_to(sources).with_suffix(".o") for c in sources.rglob("*.c")]
    assert len(objects) > 10
    assert find_link_cycle(objects) is None


def test_walker_objects_have_no_cycle():
    sources = (PROJECT / "kernel/lib/arm32_unwind/walker").glob("*.c")
    output = get_output_directory("kernel") / "lib/arm32_unwind/walker"
    objects = [output / source.with_suffix(".o").name for source in sources]
    assert len(objects) > 10
    assert find_link_cycle(objects) is None


def test_headers_have_no_cycle():
    assert find_include_cycle(PROJECT / path for path in find_files("*.h")) is None


def test_injected_cycles_are_reported(tmp_path):
    for name, other in ("ab", "ba"):
        (tmp_path / f"{name}.h").write_text(f'#include "{other}.h"\n')
        (tmp_path / f"{name}.c").write_text(f"void {other}(); void {name}() {{ {other}(); }}\n")
    run("gcc", "-c", "a.c", "b.c", cwd=tmp_path)
    assert find_link_cycle(sorted(tmp_path.glob("*.o")))
    assert find_include_cycle(tmp_path.glob("*.h"))
