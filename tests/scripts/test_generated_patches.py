# SPDX-License-Identifier: GPL-2.0
"""Generation of the patches that add the overlay files, and scripts/refresh-patches."""

import shutil

import pytest

from fake_project import PATCHED, read_files, take_snapshot, write_files
from project import list_touched_paths, run

WALKER_MESSAGE = "patches/common/walker.msg"


def generate_patch(fake_project, series, name):
    output_directory = fake_project.home / series
    shutil.rmtree(output_directory, ignore_errors=True)
    fake_project.run("select-patches", series, fake_project.tree, output_directory)
    return output_directory / f"{name}.patch"


def test_patch_has_stored_authorship_and_message(fake_project):
    header = generate_patch(fake_project, "kernel", "0001-walker").read_text().split("---")[0]
    assert header.splitlines()[1:] == [
        "From: First <first@invalid>",
        "Date: Sat, 2 Jan 2027 12:00:00 +0000",
        "Subject: [PATCH] Add the walker",
        "",
        "A reason.",
    ]


def test_overlay_content_and_mode_are_applied(fake_project):
    contents = {"new.c": "better\r\nno newline", ".kunitconfig": "y\n", "run.sh": "true\n"}
    write_files(fake_project.root / "kernel/lib/walker", contents)
    (fake_project.root / "kernel/lib/walker/run.sh").chmod(0o755)
    fake_project.run("apply", fake_project.tree)
    directory = fake_project.tree / "lib/walker"
    assert read_files(directory) == contents
    assert [path.name for path in directory.iterdir() if path.stat().st_mode & 0o100] == ["run.sh"]


def test_backup_and_swap_files_are_ignored(fake_project):
    names = ["new.c~", "new.c.orig", "new.c.rej", ".new.c.swp", "#new.c#"]
    for directory in ("kernel/lib/walker", "kernel/mm", "tools-perf-overlay"):
        write_files(fake_project.root / directory, dict.fromkeys(names, "ignored\n"))
    write_files(fake_project.root, {f"{WALKER_MESSAGE}~": "Subject\n---\nlib\n"})
    assert fake_project.run("refresh-patches") == ""
    fake_project.run("apply", fake_project.tree)
    assert read_files(fake_project.tree) == PATCHED


def test_project_is_not_modified(fake_project):
    # root ignores permissions, so the snapshot is what detects a write in that case.
    run("chmod", "-R", "a-w", fake_project.root)
    try:
        before = take_snapshot(fake_project.root)
        assert fake_project.run("refresh-patches") == ""
        assert fake_project.run("refresh-patches", "--check") == ""
        fake_project.run("apply", fake_project.tree)
        assert take_snapshot(fake_project.root) == before
    finally:
        run("chmod", "-R", "u+w", fake_project.root)
    assert read_files(fake_project.tree) == PATCHED


def test_output_is_independent_of_user_configuration(fake_project):
    expected = generate_patch(fake_project, "kernel", "0001-walker").read_text()
    config = "[user]\nname = Second\nemail = second@invalid\n[diff]\nnoprefix = true\n"
    contents = {
        ".gitconfig": config + "[format]\nsignOff = true\n",
        ".config/git/attributes": "*.c binary\n",
    }
    write_files(fake_project.home, contents)
    message_file = fake_project.root / WALKER_MESSAGE
    message_file.write_text(message_file.read_text(), newline="\r\n")
    fake_project.environment |= {
        "TZ": "XYZ-9",
        "GIT_DEFAULT_HASH": "sha256",
        "GIT_CONFIG_PARAMETERS": "'format.subjectPrefix=RFC'",
    }
    assert generate_patch(fake_project, "kernel", "0001-walker").read_text() == expected


def test_perf_series_has_core_without_kernel_only_files(fake_project):
    names = ["step.c", "step.h", "Makefile", "walker/walk.c", "tests/helper.c"]
    contents = {f"kernel/lib/arm32_unwind/{name}": "core\n" for name in names}
    write_files(fake_project.root, contents | {"kernel/include/linux/arm32_unwind.h": "core\n"})
    assert list_touched_paths(generate_patch(fake_project, "perf", "0001-backend")) == [
        "tools/include/linux/arm32_unwind.h",
        "tools/lib/arm32_unwind/step.c",
        "tools/lib/arm32_unwind/step.h",
        "tools/perf/ehabi/new.c",
    ]


def test_core_message_generates_a_patch_for_each_series(fake_project):
    contents = {
        "kernel/lib/arm32_unwind/step.c": "core\n",
        "kernel/lib/arm32_unwind/later.c": "core\n",
        "patches/common/core-step.msg": "lib: Step\n\nWhy.\n---\nlib/arm*\n:!lib/*/later.c\n",
        WALKER_MESSAGE: "Walk\n---\nlib/walker\n*later.c\n",
        "patches/common/backend.msg": "Report\n---\ntools/perf\n*later.c\n",
    }
    write_files(fake_project.root, contents)
    fake_project.link_message("kernel/0003-core-step", "core-step")
    fake_project.link_message("perf/0003-tools-core-step", "core-step")

    kernel_patch = generate_patch(fake_project, "kernel", "0003-core-step")
    perf_patch = generate_patch(fake_project, "perf", "0003-tools-core-step")
    assert list_touched_paths(kernel_patch) == ["lib/arm32_unwind/step.c"]
    assert list_touched_paths(perf_patch) == ["tools/lib/arm32_unwind/step.c"]
    assert "Subject: [PATCH] tools/lib: Step\n\nWhy.\n" in perf_patch.read_text()


def assert_check_and_apply_fail(fake_project, expected_error):
    assert expected_error in fake_project.run_expecting_failure("refresh-patches", "--check")
    assert expected_error in fake_project.run_expecting_failure("apply", fake_project.tree)


@pytest.mark.parametrize(
    ("path", "text", "expected_error"),
    [
        ("kernel/mm/a.c", "", "no .msg file of the kernel series lists the overlay file mm/a.c"),
        (WALKER_MESSAGE, "Subject\n---\nlib\nmm\n", "pathspec that matches no overlay file"),
        (WALKER_MESSAGE, "Subject\n", "has no pathspecs"),
        (WALKER_MESSAGE, "Subject\n---\nlib\n:!lib/*.c\n", "0001-walker.msg excludes all of its"),
        ("patches/7.3/kernel/0003-b.msg", "Subject\n---\nlib\n", "b.msg list lib/walker/new.c"),
    ],
)
def test_invalid_message_file_is_reported(fake_project, path, text, expected_error):
    write_files(fake_project.root, {path: text})
    assert_check_and_apply_fail(fake_project, expected_error)


def test_dangling_link_is_reported(fake_project):
    fake_project.link_message("perf/0003-missing", "missing")
    assert_check_and_apply_fail(fake_project, "0003-missing.msg is a dangling symbolic link")


def test_unlinked_message_file_is_reported(fake_project):
    write_files(fake_project.root, {"patches/common/extra.msg": "Subject\n---\nlib\n"})
    output = fake_project.run_expecting_failure("refresh-patches")
    assert "no series in patches/7.3 links to patches/common/extra.msg" in output
