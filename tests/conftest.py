# SPDX-License-Identifier: GPL-2.0
"""Distributes the tests over the workers, and ends every run with `N passed, N failed`."""

import pytest

pytest.register_assert_rewrite("project", "checks", "host_perf")

from fixtures import get_recording_request, recording  # noqa: E402, F401
from project import restrict_build_targets  # noqa: E402


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests that share a boot or a module's fixtures on one worker.

    The boots take longest, so they start first.
    """
    for item in items:
        request = get_recording_request(item)
        group = request[1].name if request else item.path.stem
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: not get_recording_request(item))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    restrict_build_targets(not item.get_closest_marker("extended"))


def fail_if_skipped(report):
    if report.skipped or hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"a skip or an xfail counts as a failure: {report.longrepr}"
        vars(report).pop("wasxfail", None)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_if_skipped((yield).get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report():
    fail_if_skipped((yield).get_result())


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    failed = {report.nodeid for kind in ("failed", "error") for report in stats.get(kind, [])}
    passed = {report.nodeid for report in stats.get("passed", [])} - failed
    print(f"{len(passed)} passed, {len(failed)} failed")
