# SPDX-License-Identifier: GPL-2.0
"""perf record --off-cpu without BPF, against the times that a program measures itself."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from fixtures import use_recording
from host_perf import PerfSourceFile, format_chain, parse_stacks, run_perf, run_script
from programs import Program
from project import SCRIPTS, build_target, get_perf_environment, run
from recorder import BACKEND, BOARD_LIVE, LIVE, Job, Setup
from scenarios import GCC_THUMB
from self_tests import parse_test_results

PATCHED = Setup("both", "kernel", "perf", "-g")
TWO_CPUS = replace(PATCHED, name="both-smp", cpu_count=2)
BLOCKING = Program("blocking", GCC_THUMB, ["blocking.c"], link="-Wl,-z,now")
LOADER = "ld-linux-armhf.so"
MUTEX_CHAIN = "libc wait_for_mutex main libc _start"
MAX_ERROR = 0.02
NS_PER_SECOND = 1e9


def create_job(name, options, command="record"):
    """Each job runs a new copy, which is in memory and for which the walker has no rules."""
    program = "/tmp/$job/blocking"
    lines = ["mkdir /tmp/$job; cp blocking /tmp/$job", f"{command} --off-cpu {options} {program}"]
    return Job(name, "\n".join(lines), [BLOCKING])


def read_blocked_times(recording, command="blocking"):
    """Return the nanoseconds for each call chain of the threads that are named `command`."""
    fields = "--fields=comm,period,event,ip,sym,dso"
    # The build-id cache has the copy in /tmp.
    result = run_script(recording, fields, "--no-inline")
    # With several CPUs, the walker's pending samples can be out of order.
    assert "out of order" not in result.stderr or recording.setup.cpu_count > 1
    times = Counter()
    for sample in result.stdout.split("\n\n"):
        if header := re.match(rf"\s*{command} +(\d+) +offcpu-time:", sample):
            (stack,) = parse_stacks(sample + "\n\n")
            # Before main(), the loader waits for the host's file system.
            if not stack or LOADER not in stack[0][2]:
                times[format_chain(stack)] += int(header[1])
    return times


def assert_true_shares(recording, mutex_chain=MUTEX_CHAIN):
    expected = {
        f"libc {function} main libc _start": int(time)
        for function, time in re.findall(r"^(\w+) (\d+)$", recording.output, re.MULTILINE)
    }
    actual, expected_total = read_blocked_times(recording), sum(expected.values())
    assert len(expected) == 3
    if mutex_chain != MUTEX_CHAIN:
        actual[MUTEX_CHAIN] += actual.pop(mutex_chain, 0)
    errors = [actual[each] / actual.total() - expected[each] / expected_total for each in expected]
    print("Errors in points:", *(f"{100 * error:.3f}" for error in errors))
    assert max(map(abs, errors)) < MAX_ERROR, (actual, expected)
    assert actual.total() == pytest.approx(expected_total, rel=MAX_ERROR)


RECORD_WITHOUT_G = "perf --buildid-dir /work/build-ids record -o $job.data"
RECORD_WITH_WALKER = f"{RECORD_WITHOUT_G} --call-graph fp"
# The walker truncates the chain of a long sleep in code that is new to it.
TRUNCATED_MUTEX_CHAIN = "libc"
DEFAULT_JOB = create_job("off_cpu", "")


@use_recording(DEFAULT_JOB, setups=[PATCHED, LIVE])
def test_each_chain_has_its_true_share(recording):
    assert_true_shares(recording)


@use_recording(create_job("off_cpu_fp", "", RECORD_WITH_WALKER), setups=[PATCHED])
def test_walker_unwinds_the_samples_on_request(recording):
    # Unwinding while recording would set a watermark.
    assert "watermark" not in run_perf("evlist", "-vfi", recording.get_path("data")).stdout
    assert_true_shares(recording, TRUNCATED_MUTEX_CHAIN)


@use_recording(create_job("off_cpu_dwarf", "-e dummy -m 16M"), setups=[BACKEND])
def test_stack_dumps_are_supported(recording):
    assert_true_shares(recording)


@pytest.mark.extended
@use_recording(
    create_job("off_cpu_implied", "", RECORD_WITHOUT_G), setups=[BOARD_LIVE, PATCHED, TWO_CPUS]
)
def test_call_graph_is_implied(recording):
    assert_true_shares(recording)


@pytest.mark.extended
@use_recording(
    create_job("off_cpu_system", "-a"),
    create_job("off_cpu_compressed", "-z"),
    create_job("off_cpu_options", "-c 1000003 --all-user --no-period -R --switch-events -k raw"),
    setups=[PATCHED, LIVE],
)
def test_other_options_do_not_change_the_shares(recording):
    assert_true_shares(recording)


@pytest.mark.extended
@use_recording(create_job("off_cpu_wrap", "-e dummy -m 2", RECORD_WITH_WALKER), setups=[PATCHED])
def test_records_can_wrap_around_the_ring_buffer(recording):
    assert_true_shares(recording, TRUNCATED_MUTEX_CHAIN)


@use_recording(DEFAULT_JOB, setups=[PATCHED])
def test_report_and_flame_graph_show_on_and_off_cpu_time(recording, tmp_path):
    report = recording.run_perf("report", "--stdio", "-s", "sym", "-g", "none", "-c", "blocking")
    on_cpu, off_cpu = report.split("of event 'offcpu-time'")
    assert "run_long_body" in on_cpu and "run_long_body" not in off_cpu and "[k]" not in off_cpu
    assert off_cpu.index("wait_for_mutex") < off_cpu.index("read_pipe") < off_cpu.index("sleep_b")

    graphs = [tmp_path / "a.svg", tmp_path / "a.off-cpu.svg"]
    command = [SCRIPTS / "flamegraph", "--perf", build_target("perf-host"), "--output", graphs[0]]
    output = run(*command, recording.get_path("data"), recording.symfs, env=get_perf_environment())
    assert output.split()[-2:] == list(map(str, graphs))
    assert "<title>run_long_body (" in graphs[0].read_text()
    mutex_time = read_blocked_times(recording)[MUTEX_CHAIN]
    assert f"<title>wait_for_mutex ({mutex_time:,} ns" in graphs[1].read_text()


# The shell blocks in `wait` soon after perf starts, and is still blocked when perf stops.
ATTACH = """cp /bin/sleep /tmp/timer
mkfifo /tmp/$job; bash -c 'read </tmp/$0; sleep 5 & wait' $job & trap "kill $!" EXIT
sleep 0.1
record --off-cpu -e dummy -p $! bash -c "echo >/tmp/$job; exec /tmp/timer 0.5"
"""
# Two busy shells preempt each other.
PREEMPT = """record --off-cpu -e dummy bash -c \\
    'count() { printf busy >/proc/self/comm; for ((i = 0; i < 5000; i++)); do :; done; }
    count & count & wait'"""


@use_recording(Job("off_cpu_attach", ATTACH), setups=[PATCHED])
def test_sleep_that_lasts_until_the_end_is_recorded(recording):
    assert 0.45 < max(read_blocked_times(recording, "bash").values()) / NS_PER_SECOND < 1


@use_recording(Job("off_cpu_preempt", PREEMPT), setups=[PATCHED])
def test_preemption_is_not_blocked_time(recording):
    switches = run_script(recording, "--show-switch-events", "--fields=comm").stdout
    assert len(re.findall(r"busy .*OUT preempt", switches)) > 10
    busy_time = read_blocked_times(recording, "busy").total()
    assert busy_time < 0.05 * read_blocked_times(recording, "bash").total()


CONFLICTING_OPTIONS = ("--cpu=0", "--overwrite", "--threads", "--aio", "--mmap-flush=4096")
REJECTED = f"""for option in {" ".join(CONFLICTING_OPTIONS)}; do
    ! record --off-cpu $option -- true 2>&1 || exit 1
done
cp /job/bin/perf /tmp
! chroot --userspec=1:1 / /tmp/perf record --off-cpu -o /tmp/$job.data true 2>&1 || exit 1"""


@use_recording(Job("off_cpu_rejected", REJECTED), setups=[PATCHED])
def test_unsupported_use_is_rejected(recording):
    options = (option.partition("=")[0] for option in CONFLICTING_OPTIONS)
    assert recording.output.splitlines() == [
        *(f"Without BPF, --off-cpu cannot be used with {option}." for option in options),
        "--off-cpu needs CAP_PERFMON, or kernel.perf_event_paranoid of 1 or less.",
    ]


LOSE_RECORDS = f"""{RECORD_WITHOUT_G} --off-cpu -e dummy -m 1 --call-graph fp bash -c \\
    'sleep 1 & sleep 0.1; kill -STOP $PPID; ./blocking; kill -CONT $PPID; wait' 2>&1"""


@pytest.mark.extended
@use_recording(Job("off_cpu_lost", LOSE_RECORDS, [BLOCKING]), setups=[PATCHED])
def test_intervals_with_lost_records_are_discarded_and_reported(recording):
    assert re.search(r"Records were lost, so at least [\d.]+ s of off-CPU time", recording.output)


SELF_TEST = "record_offcpu_switches.sh"


@pytest.mark.extended
@use_recording(
    Job(
        "off_cpu_self_test",
        f"mkdir -p tests/shell; mv {SELF_TEST} tests/shell; perf test 'weighs sleeps' 2>&1",
        files=[PerfSourceFile(f"tools/perf/tests/shell/{SELF_TEST}")],
    ),
    setups=[PATCHED],
)
def test_self_test_passes(recording):
    assert list(parse_test_results(recording.output).values()) == ["Ok"]
