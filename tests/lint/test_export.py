# SPDX-License-Identifier: GPL-2.0
"""scripts/export, tested on the mails that b4 writes to a directory. No mail is sent."""

import email
import email.policy
import re
import shutil

import pytest

from partial_tree import create_partial_checkout, get_isolated_environment, run_export
from project import PROJECT, SERIES, list_patches, run
from trees import NAME, SUBMITTER, run_git

BRANCHES = {"kernel": "b4/arm-user-unwind", "perf": "b4/perf-ehabi"}


def get_git_state(tree):
    commands = (["for-each-ref"], ["status", "--branch", "--short"], ["diff"])
    return [run_git(tree, *command) for command in commands]


@pytest.fixture
def tree(tmp_path):
    return create_partial_checkout(tmp_path / "my linux", "kernel")


@pytest.fixture(scope="module", params=SERIES)
def series(request):
    return request.param


@pytest.fixture(scope="module")
def exported_tree(series, tmp_path_factory):
    """A checkout of the exported branch. Its mails are in ../mails."""
    tree = create_partial_checkout(tmp_path_factory.mktemp("export") / "my linux", series)
    run_git(tree, "tag", "base")
    result = run_export(series, tree)
    assert result.returncode == 0, result.stdout
    assert run_git(tree, "rev-parse", "HEAD") == run_git(tree, "rev-parse", "base")

    run_git(tree, "switch", BRANCHES[series])
    # --output-dir uses no server, but without this setting b4 would select its web endpoint.
    run_git(tree, "config", "sendemail.smtpServer", "/bin/false")
    send = ["b4", "--offline-mode", "send", "--no-sign", "--output-dir=../mails"]
    run(*send, cwd=tree, env=get_isolated_environment(tree))
    return tree


def list_mail_files(exported_tree):
    return sorted((exported_tree.parent / "mails").iterdir())


def read_mails(exported_tree):
    files = list_mail_files(exported_tree)
    return [email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files]


def test_mails_apply_to_clean_tree(series, exported_tree, tmp_path):
    mailed, expected = (
        create_partial_checkout(tmp_path / name, series) for name in ("mailed", "expected")
    )
    run_git(mailed, "am", "--whitespace=error", *list_mail_files(exported_tree)[1:])
    run_git(expected, "am", *list_patches(series))
    run("diff", "-r", "--exclude=.git", "--exclude=MAINTAINERS", mailed, expected)

    assert f":\t{SUBMITTER}\n" in (mailed / "MAINTAINERS").read_text()
    log = run_git(mailed, "log", "--format=%an <%ae>", "--min-parents=1")
    assert log.splitlines() == [SUBMITTER] * (len(list_patches(series)) + 1)


def test_each_patch_has_assisted_by_and_no_signoff(exported_tree):
    cover, *patch_mails = read_mails(exported_tree)
    for mail in patch_mails:
        assert mail["From"].addresses[0].display_name == NAME
        assert "\n\nAssisted-by: LLM Claude\n---\n" in mail.get_content(), mail["Subject"]
    for mail in (cover, *patch_mails):
        assert not re.search("^(Signed-off-by|Upstream-Status|From):", mail.get_content(), re.M)


def test_cover_letter_has_base_commit_and_expanded_directives(series, exported_tree):
    cover = read_mails(exported_tree)[0]
    prefix = {"kernel": "PATCH RFC", "perf": "PATCH"}[series]
    assert cover["Subject"].startswith(f"[{prefix} 00/{len(list_patches(series)) + 1}] ")
    text = cover.get_content()
    assert f"\nbase-commit: {run_git(exported_tree, 'rev-parse', 'base')}" in text
    assert "written by\nClaude, an LLM" in text
    assert re.search(r"^  sqlite3 .* \d+\.\d+%", text, re.M)
    assert not re.search(r"^@|EDITME|^\||\]\(", text, re.M)


def test_recipients_come_from_maintainers_file(series, exported_tree):
    maintainer, mailing_list = {
        "kernel": ("linux@armlinux.org.uk", "linux-arm-kernel@lists.infradead.org"),
        "perf": ("acme@kernel.org", "linux-perf-users@vger.kernel.org"),
    }[series]
    for mail in read_mails(exported_tree):
        assert maintainer in mail["To"]
        assert mailing_list in mail["Cc"]


def test_maintainers_patterns_match_existing_files(exported_tree):
    added = run_git(exported_tree, "diff", "base", "--", "MAINTAINERS")
    patterns = re.findall(r"^\+F:\t(.*)", added, re.M)
    assert patterns
    assert [pattern for pattern in patterns if not any(exported_tree.glob(pattern))] == []


def test_options_work_on_detached_head(tree):
    run_git(tree, "switch", "--detach")
    assistant = "LLM $(touch injected) `sparse` & \\1"
    result = run_export("--signoff", "--assisted-by", assistant, "--branch", "mine", "kernel", tree)
    assert result.returncode == 0, result.stdout
    trailers = f"\n\nAssisted-by: {assistant}\nSigned-off-by: {SUBMITTER}\n"
    log = run_git(tree, "log", "--format=%B", "HEAD..mine")
    assert log.count(trailers) == len(list_patches("kernel")) + 1


def test_upstream_status_and_signoff_tags_are_stripped(tree, tmp_path):
    project = tmp_path / "project"
    for name in ("scripts", "docs", "patches/mail"):
        shutil.copytree(PROJECT / name, project / name)
    (project / "patches/7.3/kernel").mkdir(parents=True)
    tags = "\n\nUpstream-Status: Pending\nSigned-off-by: Other <other@invalid>\n---\n"
    text = list_patches("kernel")[0].read_text().replace("\n---\n", tags, 1)
    (project / "patches/7.3/kernel/0001-tagged.patch").write_text(text)

    result = run_export("kernel", tree, scripts=project / "scripts")
    assert result.returncode == 0, result.stdout
    log = run_git(tree, "log", "--format=%B", "-2", BRANCHES["kernel"])
    assert re.findall(r"^[A-Z]\w+-\S+:", log, re.M) == ["Assisted-by:"] * 2


def modify_tracked_file(tree):
    (tree / "README").write_text("my work\n")


def commit_conflicting_change(tree):
    (tree / "lib/Kconfig").write_text("config OTHER\n")
    run_git(tree, "commit", "--all", "--message=Diverge")


def create_conflicting_file(tree):
    (tree / "lib/arm32_unwind").mkdir()
    (tree / "lib/arm32_unwind/Makefile").write_text("my work\n")


@pytest.mark.parametrize(
    ("prepare", "expected_error"),
    [
        (modify_tracked_file, "has uncommitted changes"),
        (commit_conflicting_change, "Kbuild.patch does not apply to"),
        (create_conflicting_file, "Makefile: already exists"),
        (lambda tree: run_git(tree, "branch", BRANCHES["kernel"]), "choose another with --branch"),
        (lambda tree: run_git(tree, "config", "--unset", "user.email"), "set git's user.name"),
        (lambda tree: (tree / "scripts/get_maintainer.pl").unlink(), "not the root of a git"),
    ],
    ids=["edited", "conflict", "untracked", "branch", "identity", "not Linux"],
)
def test_failure_leaves_checkout_unchanged(tree, prepare, expected_error):
    prepare(tree)
    before = get_git_state(tree)
    result = run_export("kernel", tree)
    assert result.returncode == 1
    assert expected_error in result.stdout
    assert get_git_state(tree) == before
