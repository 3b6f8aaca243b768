# SPDX-License-Identifier: GPL-2.0
"""The selection of patches depends on a tree's content, not on its version."""

import pytest

from fake_project import LINES, PATCHED, PRISTINE, format_insertion_diff, read_files, write_files

SELECT_SCRIPT = """
tree_contains arch/old.c '^line 0$' && tree_contains arch/modern.c && return 0
exclude_patch only-modern
exclude_patch both arch/modern.c
add_backport instead
"""


def format_patch(line, *paths):
    diffs = (f"diff --git a/{path} b/{path}\n{format_insertion_diff(path, line)}" for path in paths)
    return "Subject: An edit\n\n" + "".join(diffs)


@pytest.fixture
def backport_project(fake_project):
    contents = {
        "7.3/kernel/0003-both-files.patch": format_patch("both", "arch/modern.c", "arch/common.c"),
        "7.3/kernel/0004-only-modern.patch": format_patch("modern", "arch/extra.c"),
        "backports/kernel/instead.patch": format_patch("instead", "arch/extra.c"),
        "backports/kernel/select.sh": SELECT_SCRIPT,
    }
    write_files(fake_project.root / "patches", contents)
    write_files(fake_project.tree, {"arch/common.c": LINES, "arch/extra.c": LINES})
    return fake_project


@pytest.mark.parametrize(
    ("extra_files", "inserted_lines"),
    [
        (["modern"], {"common": "both", "modern": "both", "extra": "modern"}),
        ([], {"common": "both", "extra": "instead"}),
    ],
    ids=["modern", "old"],
)
def test_selected_patches_apply_and_revert(backport_project, extra_files, inserted_lines):
    write_files(backport_project.tree, {f"arch/{name}.c": LINES for name in extra_files})
    backport_project.run("apply", backport_project.tree)
    changes = {f"arch/{name}.c": f"{line}\n{LINES}" for name, line in inserted_lines.items()}
    assert read_files(backport_project.tree) == PATCHED | changes

    assert backport_project.run("apply", backport_project.tree).count("already patched") == 2
    backport_project.run("apply", "--undo", backport_project.tree)
    assert read_files(backport_project.tree) == PRISTINE | dict.fromkeys(changes, LINES)


def test_selected_patches_are_regular_files(backport_project):
    backport_project.run("select-patches", "kernel", "my linux", "my patches")
    patches = sorted((backport_project.home / "my patches").iterdir())
    names = ["0001-walker", "0002-edit", "0003-both-files", "9001-instead"]
    assert [path.stem for path in patches] == names
    assert not any(path.is_symlink() for path in patches)
    assert patches[2].read_text() == format_patch("both", "arch/common.c")


def test_unknown_patch_name_in_select_script_is_reported(backport_project):
    series = backport_project.root / "patches/7.3/kernel"
    (series / "0004-only-modern.patch").rename(series / "0004-renamed.patch")
    assert "only-modern" in backport_project.run_expecting_failure("apply", backport_project.tree)


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["kernel", "my linux", "my linux"], "my linux already exists"),
        (["kernel", "my linus", "out"], "not the root of a Linux tree"),
        (["both", "my linux", "out"], "SERIES must be kernel or perf, got 'both'"),
    ],
)
def test_invalid_arguments_are_rejected(fake_project, arguments, expected_error):
    assert expected_error in fake_project.run_expecting_failure("select-patches", *arguments)
    assert not (fake_project.home / "out").exists()
