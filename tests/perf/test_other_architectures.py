# SPDX-License-Identifier: GPL-2.0
"""The backend passes x86-64 samples on to libdw."""

import pytest

from host_perf import SCRIPT_FIELDS, count_chains, run_perf
from perf_jobs import TEST_DIRECTORY
from project import run


@pytest.fixture(scope="module")
def perf_data(tmp_path_factory):
    directory = tmp_path_factory.mktemp("x86")
    run("gcc", "-static", "-O0", TEST_DIRECTORY / "sample_self.c", "-o", directory / "sample_self")
    with (directory / "perf.data").open("wb") as output:
        run(directory / "sample_self", stdout=output)
    return directory / "perf.data"


@pytest.mark.parametrize("style", [[], ["--unwind-style=ehabi"], ["--unwind-style=ehabi,libdw"]])
def test_x86_chains_match_libdw(perf_data, style):
    result = run_perf("script", "-i", perf_data, *SCRIPT_FIELDS, *style)
    assert (
        result.stdout
        == run_perf("script", "-i", perf_data, *SCRIPT_FIELDS, "--unwind-style=libdw").stdout
    )
    [chain] = count_chains(result.stdout)
    assert chain.startswith("inner outer main")
    assert result.stderr == ""


@pytest.mark.extended
def test_perf_without_libdw_warns_about_x86_samples(perf_data):
    assert (
        "libdw"
        in run_perf("script", "-i", perf_data, *SCRIPT_FIELDS, target="perf-host-nolibdw").stderr
    )
