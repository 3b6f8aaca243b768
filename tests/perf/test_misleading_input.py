# SPDX-License-Identifier: GPL-2.0
"""perf shows no incorrect frame for a rebuilt file, a uretprobe or a stock kernel's data word."""

import shutil
import struct

from fixtures import use_recording
from host_perf import (
    copy_mapped_files,
    count_chains,
    get_input_options,
    parse_causes,
    parse_stacks,
    run_perf,
    run_script,
)
from jobs import ADD_UPROBES, GENERATED_CODE, KERNEL_ENTRY_PROGRAM, UPROBE_PROGRAM
from perf_jobs import use_backend_recording
from programs import Program
from recorder import WALKER, Job, format_dense_record
from scenarios import GCC_THUMB

ORIGINAL, REBUILT = (
    Program(name, f"{GCC_THUMB} -DFRAME_WORDS={words}", ["frame_size.c"], "-Wl,--build-id=none")
    for name, words in (("original", 2), ("rebuilt", 4))
)
COMPLETE_CHAIN = "spin_in_frame inner outer main libc _start"
# The guest reads its recording with the file unchanged, overwritten, and replaced.
REBUILD_JOB = Job(
    "rebuild",
    f"""cp original /tmp/program
{format_dense_record("/tmp/program", 100003)}
cp $job.data /tmp/$job.data
print_chains() {{ perf script -i /tmp/$job.data -F ip,sym,dso >$job.$1 2>$job.$1_err; }}
print_chains unchanged
sleep 0.1; cp rebuilt /tmp/program; print_chains overwritten
cp rebuilt /tmp/new; mv /tmp/new /tmp/program; print_chains replaced
{format_dense_record("./original", 100003)}""",
    [ORIGINAL, REBUILT],
)


def read_guest_result(recording, name):
    _ = recording.output
    chains = count_chains(recording.get_path(name).read_text(), "spin_in_frame")
    return set(chains), " ".join(parse_causes(recording.get_path(f"{name}_err").read_text()))


@use_backend_recording(REBUILD_JOB)
def test_changed_file_without_build_id_is_detected_on_the_board(recording):
    assert read_guest_result(recording, "unchanged")[0] == {COMPLETE_CHAIN}
    for name, message in (("overwritten", "may have been rebuilt"), ("replaced", "been replaced")):
        chains, causes = read_guest_result(recording, name)
        assert chains == {"spin_in_frame"}
        assert "/tmp/program" in causes
        assert message in causes


@use_backend_recording(REBUILD_JOB)
def test_changed_file_without_build_id_is_detected_under_symfs(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    result = run_script(recording, symfs=symfs)
    assert set(count_chains(result.stdout, "spin_in_frame")) == {COMPLETE_CHAIN}

    shutil.copy(recording.program_directory / REBUILT.name, symfs / "work/original")
    result = run_script(recording, symfs=symfs)
    assert set(count_chains(result.stdout, "spin_in_frame")) == {"spin_in_frame"}
    assert "work/original cannot lead to its callee" in result.stderr


@use_backend_recording(
    Job("uretprobe", f"{ADD_UPROBES}record -e 'probe_probed:*' ./probed", [UPROBE_PROGRAM])
)
def test_warning_names_a_uretprobe(recording):
    result = run_script(recording)
    assert set(count_chains(result.stdout, "inner")) == {"inner outer"}
    assert "A uprobe has replaced a return address" in result.stderr


KERNEL_CHAINS = Job(
    "kernel_chains",
    "record -r 1 -m 16M -e cycles:k -c 50021 ./kernel_entry 500000",
    [KERNEL_ENTRY_PROGRAM],
)
CONTEXT_KERNEL = struct.pack("<q", -128)
CONTEXT_USER = struct.pack("<q", -512)
MIN_KERNEL_ADDRESS = 0xBF000000
DATA_WORD = 0x2000


def read_kernel_callers(recording, **options):
    """Return the addresses of each sample's kernel frames, without the first."""
    stacks = parse_stacks(run_script(recording, **options).stdout)
    return [
        [int(address, 16) for address, _, file in stack[1:] if file.startswith(("[ker", "[unk"))]
        for stack in stacks
    ]


@use_recording(KERNEL_CHAINS, setups=[WALKER])
def test_kernel_stores_no_data_word(recording):
    _ = recording.output
    before_user_frames = recording.get_path("data").read_bytes().split(CONTEXT_USER)[:-1]
    # A sample that is delivered after the return to user space has no kernel frames.
    kernel_chains = [data for data in before_user_frames if CONTEXT_KERNEL in data]
    addresses = [struct.unpack("<Q", data[-8:])[0] for data in kernel_chains]
    assert len(addresses) > 500
    assert [hex(address) for address in addresses if address < MIN_KERNEL_ADDRESS] == []


@use_recording(KERNEL_CHAINS, setups=[WALKER])
def test_perf_omits_the_data_word_of_a_stock_kernel(recording, tmp_path):
    """Every chain with kernel frames gets such a word in place of its last."""
    expected = [callers[:-1] for callers in read_kernel_callers(recording)]
    *parts, rest = recording.get_path("data").read_bytes().split(CONTEXT_USER)
    word = struct.pack("<Q", DATA_WORD)
    parts = [part[:-8] + word if CONTEXT_KERNEL in part else part for part in parts]
    (tmp_path / "data").write_bytes(CONTEXT_USER.join([*parts, rest]))
    assert sum(map(len, expected)) > 500
    assert read_kernel_callers(recording, data=tmp_path / "data") == expected


@use_recording(GENERATED_CODE, setups=[WALKER])
def test_symfs_has_the_names_of_generated_code(recording, tmp_path):
    symfs = copy_mapped_files(recording, tmp_path)
    (symfs / "tmp").mkdir()
    (symfs / f"tmp/perf-{recording.samples[0].pid}.map").write_text("1000 c0000000 jitted\n")
    text = run_perf("script", *get_input_options(recording, symfs), "--fields=ip,sym,dso").stdout
    assert "spin jitted copy_and_run main libc _start" in count_chains(text)
