# SPDX-License-Identifier: GPL-2.0
"""The `recording` fixture, which tests/conftest.py provides to every test.

    @use_recording(job)
    def test_something(recording): ...

runs once for each setup. The first test of a setup boots the guest, and makes the recordings of
all the selected tests of that setup.
"""

import shutil
from collections.abc import Sequence

import pytest

from recorder import DEFAULT_SETUPS, Job, Recording, Setup, record_jobs
from tiers import is_extended_job

_RECORDINGS = pytest.StashKey[dict[Setup, dict[tuple[Job, Setup], Recording]]]()


def use_recording(*jobs: Job, setups: Sequence[Setup] = DEFAULT_SETUPS) -> pytest.MarkDecorator:
    """Parametrize the `recording` fixture with each of `jobs` on each of `setups`."""
    cases = [
        pytest.param(
            (job, setup),
            id=f"{job.name}-{setup.name}",
            marks=[pytest.mark.extended] if is_extended_job(job.name) else [],
        )
        for job in jobs
        for setup in setups
    ]
    return pytest.mark.parametrize("recording", cases, indirect=True)


def get_recording_request(item: pytest.Item) -> tuple[Job, Setup] | None:
    return item.callspec.params.get("recording") if hasattr(item, "callspec") else None


@pytest.fixture
def recording(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Recording:
    session = request.session
    _, setup = request.param
    recordings = session.stash.setdefault(_RECORDINGS, {})
    if setup not in recordings:
        # After a failed build, the other tests must not each retry it.
        recordings[setup] = {}
        directory = tmp_path_factory.mktemp("guest")
        # The stack dumps take gigabytes, so keep them only to debug a failure.
        request.config.add_cleanup(lambda: session.testsfailed or shutil.rmtree(directory))
        requests = filter(None, map(get_recording_request, session.items))
        pairs = [pair for pair in requests if pair[1] == setup]
        # The temporary directories of pytest-xdist's workers have a parent in common.
        run_directory = directory.parents[1 if hasattr(request.config, "workerinput") else 0]
        recordings[setup] = record_jobs(pairs, directory, run_directory / "programs")
    if not recordings[setup]:
        pytest.fail("recording the jobs failed: see the error of the first test", pytrace=False)
    return recordings[setup][request.param]
