# SPDX-License-Identifier: GPL-2.0
"""The kernel's Documentation page and perf's manual pages build without warnings."""

import os
import re
from pathlib import Path

import pytest

from project import build_target, find_files, list_patches, list_touched_paths, run

# Debian's Python has the modules, and no cache may be left in the tree.
ENVIRONMENT = {**os.environ, "PATH": "/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": "1"}

MANUAL_PAGES = [
    Path(path).stem
    for path in list_touched_paths(*list_patches("perf"))
    if path.startswith("tools/perf/Documentation/perf-")
]
PAGES_WITH_UNWIND_STYLE = ("perf-ehabi", "perf-report", "perf-script", "perf-inject", "perf-config")


def test_kernel_doc_reports_nothing():
    tree = build_target("kernel-source")
    sources = [path.relative_to("kernel") for path in find_files("*.[ch]", under="kernel")]
    assert run("scripts/kernel-doc", "-none", "-Wall", *sources, cwd=tree, env=ENVIRONMENT) == ""


@pytest.mark.extended
def test_sphinx_builds_the_walker_page(tmp_path):
    make = ["make", "-C", build_target("kernel-source"), f"O={tmp_path}", "SPHINXDIRS=arch/arm"]
    output = run(*make, "htmldocs", env=ENVIRONMENT)
    # Other pages refer to directories that SPHINXDIRS excludes.
    assert not re.search("user_unwind|arm32_unwind", output), output

    directory = tmp_path / "Documentation/output/arch/arm"
    assert 'href="user_unwind.html"' in (directory / "index.html").read_text()
    assert 'id="c.arm32_rule"' in (directory / "user_unwind.html").read_text()


@pytest.mark.extended
@pytest.mark.parametrize("page", MANUAL_PAGES)
def test_manual_page_builds(page, tmp_path):
    directory = build_target("perf-source") / "tools/perf/Documentation"
    built = tmp_path / f"{page}.1"
    output = run("make", "--silent", "-C", directory, f"OUTPUT={tmp_path}/", built, env=ENVIRONMENT)
    assert not re.search("warning|error|asciidoc: ", output, re.IGNORECASE), output
    assert re.search("ehabi|varied_frames", built.read_text())
    if page in PAGES_WITH_UNWIND_STYLE:
        assert "--unwind-style" in built.read_text().replace("\\-", "-")
