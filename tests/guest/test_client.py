# SPDX-License-Identifier: GPL-2.0
"""A profiler that calls perf_event_open() directly gets complete call chains without perf."""

from checks import assert_chains, assert_no_incorrect_frame
from fixtures import use_recording
from jobs import MIXED_CHAIN, MIXED_PROGRAM
from programs import GCC, Program
from recorder import WALKER, Job
from samples import parse_samples

CLIENT = Program("callchain_client", f"{GCC} -O2", ["callchain_client.c"])
JOB = Job("client", "./callchain_client ./mixed", [CLIENT, MIXED_PROGRAM])


@use_recording(JOB, setups=[WALKER])
def test_client_reads_the_complete_chain(recording):
    samples = parse_samples(recording.output)
    oracle = recording.create_oracle(samples)
    assert_chains(oracle, samples, [MIXED_CHAIN], cold_cache=True)
    assert_no_incorrect_frame(oracle, samples)
