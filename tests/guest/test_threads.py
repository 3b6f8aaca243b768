# SPDX-License-Identifier: GPL-2.0
"""Each thread's call chains end with its own start routine, also with `perf record -s`."""

from checks import assert_all_complete, assert_recording_chains, select_samples_by_leaf
from fixtures import use_recording
from jobs import THREAD_START_ROUTINES
from perf_report import read_thread_entries
from programs import GCC, Program, Unit
from recorder import ALL_SETUPS, Job
from scenarios import MAIN_CHAIN

THREAD_FUNCTIONS = ("main", *THREAD_START_ROUTINES)


def create_threads_job(name, options):
    compiler = f"{GCC} -pthread {options}"
    program = Program(
        name,
        compiler,
        ["threads.c", Unit("spin.c", f"{compiler} -O2")],
        callbacks=" ".join(THREAD_FUNCTIONS),
    )
    return Job(name, f"record -s ./{name}", [program])


THREAD_JOBS = create_threads_job("threads", ""), create_threads_job("threads_stripped", "-O2 -s")


@use_recording(*THREAD_JOBS, setups=ALL_SETUPS)
def test_each_thread_has_one_complete_chain(recording):
    oracle = recording.oracle
    chains = [
        f"spin work {MAIN_CHAIN}",
        *(f"spin work {name} libc libc" for name in THREAD_START_ROUTINES),
    ]
    assert_recording_chains(recording, chains)

    spinning = [
        sample
        for sample in select_samples_by_leaf(recording, "spin")
        if oracle.is_complete(sample.frames)
    ]
    routines = {(sample.tid, oracle.get_label(sample.frames[2])) for sample in spinning}
    assert len(routines) == len(dict(routines)) == len(THREAD_FUNCTIONS)


@use_recording(*THREAD_JOBS)
def test_report_by_thread_shows_its_start_routine(recording):
    # For a stripped program, the report has only addresses.
    names = {
        f"{frame.address:#x}": recording.oracle.get_label(frame)
        for sample in recording.samples
        for frame in sample.frames
    }
    entries = read_thread_entries(recording)

    for routine in THREAD_FUNCTIONS:
        entry = entries[routine]
        percentages = dict.fromkeys(THREAD_FUNCTIONS, 0)
        for path, percent in entry.paths.items():
            for name in {names.get(node, node) for node in path} & set(THREAD_FUNCTIONS):
                percentages[name] += percent
        assert entry.percent > 25
        assert percentages.pop(routine) > 0.95 * entry.percent
        assert not any(percentages.values())


SPAWN = Program("spawn", f"{GCC} -O2 -pthread", ["short_threads.c"])


# Without -a, each thread has its own counter, whose partial period is lost at exit.
@use_recording(Job("spawn", "record -a -r 1 -m 64M -e cycles:k -c 100003 ./spawn", [SPAWN]))
def test_a_new_thread_has_none_of_its_creators_frames(recording):
    """A new thread starts with the pc and lr of the clone() call that created it."""

    def is_in_clone(frame):
        binary, address = recording.oracle.resolve_address(frame) or (None, 0)
        clones = binary.exports.get("__clone", []) if binary else []
        return any(0 <= address - clone.start < clone.size for clone in clones)

    samples = [
        sample for sample in recording.samples if sample.frames and is_in_clone(sample.frames[0])
    ]
    child_depths = [len(sample.frames) for sample in samples if sample.tid != sample.pid]
    creators = [sample for sample in samples if sample.tid == sample.pid]
    assert len(child_depths) > 10 and set(child_depths) == {1}
    assert len(creators) > 10
    assert_all_complete(recording.oracle, creators)
