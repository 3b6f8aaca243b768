# SPDX-License-Identifier: GPL-2.0
"""--call-graph ehabi writes ordinary call chains with the other options of perf record."""

import re

import pytest

from fixtures import use_recording
from host_perf import SCRIPT_FIELDS, count_chains, parse_causes, run_perf, run_script
from jobs import KERNEL_ENTRY_PROGRAM
from live_jobs import (
    AT_1_KHZ,
    START_LONG_LOOP,
    assert_loop_chains,
    assert_loop_recording,
    count_records,
    create_loop_job,
    read_messages,
)
from perf_data import read_raw_samples
from project import build_target
from recorder import LIVE, Job


def use_live_recording(*jobs):
    return use_recording(*jobs, setups=[LIVE])


def create_launch_job(name, options):
    return create_loop_job(name, f"record {options} ./loop")


def create_attach_job(name, options):
    return create_loop_job(name, f"{START_LONG_LOOP}record {AT_1_KHZ} {options} sleep 0.3")


KILL_LOOP_LATER = """pid=$!; trap - EXIT
(until [[ -s $job.data ]]; do sleep 0.05; done; sleep 0.5; kill $pid) &
"""
DEFAULTS = create_launch_job("defaults", "")


@use_live_recording(
    DEFAULTS,
    create_launch_job("per_thread", f"{AT_1_KHZ} --per-thread"),
    create_launch_job("compressed", f"{AT_1_KHZ} -z"),
    create_launch_job("by_inode", f"{AT_1_KHZ} --no-buildid-mmap"),
    create_launch_job("small_ring", f"{AT_1_KHZ} -m 8"),
    create_launch_job("unbuffered", f"{AT_1_KHZ} --no-buffering"),
    create_launch_job("timer", "-e cpu-clock"),
    create_launch_job("two_events", f"{AT_1_KHZ} -e cpu-clock/period=999983/"),
    create_launch_job("per_event", "--call-graph fp -e cycles/call-graph=ehabi,stack-size=4096/"),
    create_attach_job("process", "-p $!"),
    create_attach_job("thread", "-t $!"),
    create_attach_job("system", "-a"),
    create_attach_job("delayed", "-p $! --delay 50"),
    create_loop_job("exiting", f"{START_LONG_LOOP}{KILL_LOOP_LATER}record {AT_1_KHZ} -p $pid"),
)
def test_chains_are_complete(recording):
    assert_loop_recording(recording)


@use_live_recording(DEFAULTS)
def test_file_describes_plain_call_chains_at_1_khz(recording):
    _ = recording.output
    attributes = run_perf("evlist", "-vfi", recording.get_path("data")).stdout
    assert "sample_freq }: 1000, sample_type: IP|TID|TIME|CALLCHAIN|PERIOD," in attributes
    assert not re.search("exclude_callchain|sample_regs_user|sample_stack_user", attributes)
    assert count_records(recording, "LOST") == 0
    assert any(sample.kernel_frame_count for sample in read_raw_samples(recording.get_path("data")))


@pytest.mark.extended
@use_live_recording(DEFAULTS)
def test_stock_perf_reads_the_chains(recording):
    stock_perf = ["qemu-arm", "-L", build_target("root"), build_target("perf-stock")]
    assert_loop_chains(recording.run_perf("script", *SCRIPT_FIELDS, perf=stock_perf))


GROUP = "-e '{cycles/period=1000003/,instructions}:uS' --no-inherit"


@use_live_recording(create_launch_job("fields", f"{GROUP} -d -R --user-regs=sp,pc -I"))
def test_other_sample_fields_are_preserved(recording):
    assert_loop_recording(recording)
    text = run_script(recording, "-G", "--fields=event,period,ip,uregs,iregs").stdout
    samples = re.findall(r"(\d+) +(cycles|instructions)\S* +(\w+) (.*)", text)
    assert {event for _, event, _, _ in samples} == {"cycles", "instructions"}
    for period, _, ip, registers in samples[2:]:
        _, interrupt_registers, user_registers = map(str.rstrip, registers.split("ABI:1"))
        assert 900_000 < int(period) < 1_100_000
        assert re.fullmatch(rf" +sp:0x\w+ +pc:0x{ip}", user_registers)
        assert interrupt_registers.endswith(f"pc:0x{ip}")


@use_live_recording(create_launch_job("shallow", "-e cycles/period=1000003,max-stack=2/u"))
def test_max_stack_limits_the_chain(recording):
    assert set(count_chains(run_script(recording).stdout, "recurse")) == {"recurse recurse"}


@use_live_recording(
    create_loop_job(
        "piped",
        f"perf record --call-graph ehabi {AT_1_KHZ} -o - ./loop |\n"
        f"perf script -i - {' '.join(SCRIPT_FIELDS)}",
    )
)
def test_pipe_has_complete_chains(recording):
    assert_loop_chains(recording.output)


@use_live_recording(create_attach_job("switched", "-p $! --switch-output=4K"))
def test_each_switched_file_has_complete_chains(recording):
    _ = recording.output
    paths = sorted(recording.get_path("data").parent.glob("switched.data.[0-9]*"))
    assert len(paths) >= 2
    # The last file may be empty.
    for path in paths[:-1]:
        text = run_script(recording, data=path).stdout
        assert not text or count_chains(text, "recurse").keys() == count_chains(text).keys()
    assert_loop_chains("".join(run_script(recording, data=path).stdout for path in paths))


@use_live_recording(
    Job(
        "system_calls",
        "record -e syscalls:sys_enter_getppid ./kernel_entry 3000",
        [KERNEL_ENTRY_PROGRAM],
    )
)
def test_burst_of_tracepoints_loses_no_sample(recording):
    text = run_script(recording, "--fields=trace,ip,sym,dso", "--no-inline").stdout
    chain_counts = count_chains(text)
    assert set(chain_counts) == {"libc make_system_calls main libc _start"}
    assert chain_counts.total() == 3000
    assert count_records(recording, "LOST") == 0


@use_live_recording(create_launch_job("aio", f"{AT_1_KHZ} --aio"))
def test_aio_is_reported_as_ignored(recording):
    assert "Ignoring --aio" in read_messages(recording)
    assert_loop_recording(recording)


@use_live_recording(
    create_launch_job("overwrite", f"{AT_1_KHZ} --overwrite"),
    create_launch_job("threads_option", f"{AT_1_KHZ} --threads"),
)
def test_conflicting_option_is_named_and_still_records(recording):
    option = recording.job.command.split()[-2]
    assert f"with {option}. Call chains will be the kernel's" in read_messages(recording)
    assert count_records(recording, "SAMPLE") > 50


@use_live_recording(create_launch_job("small_dump", f"{AT_1_KHZ} --call-graph ehabi,64"))
def test_record_warns_about_truncated_chains(recording):
    cause = "The stack exceeds the dump size of 64 bytes. Record with --call-graph ehabi,256."
    assert parse_causes(read_messages(recording))[cause] > 90
