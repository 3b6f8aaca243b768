# SPDX-License-Identifier: GPL-2.0
"""Flame graphs on the host, from recordings of a board with an unmodified kernel and root."""

import re
import sys

import pytest

from fake_project import write_files
from project import CROSS, PROJECT, SCRIPTS, build_target, get_perf_environment, run, run_unchecked
from project_copy import copy_project, get_sample_fraction, list_frames, run_make

# perf and the program run in a chroot that contains no shared libraries.
RECORD_SCRIPT = """
set -e
uname -r
cp /job/bin/perf board
mkdir board/proc board/sys board/dev board/tmp
for name in proc sys dev; do mount -o bind /$name board/$name; done
cat /proc/kallsyms >kallsyms
chroot board /program &
sleep 0.1
record="chroot board /perf record -r 1 -m 16M -F 1000 -p $! --proc-map-timeout 100000"
$record --call-graph dwarf,32768 -o /perf.data /sleep
$record -g -o /unwound.data /sleep
$record -o /flat.data /sleep
chroot board /perf script -i /perf.data -F comm,period,event,ip,sym,dso >samples
chroot board /perf script -i /unwound.data -F comm,period,event,ip,sym,dso >unwound
"""


def render_graph(samples: str, graph):
    command = [sys.executable, "-B", SCRIPTS / "lib/flame_graph.py", "<a & b>", graph]
    run(*command, input=samples, stdin=None)
    return graph


def run_flamegraph(*arguments, **options):
    return run_unchecked(SCRIPTS / "flamegraph", *arguments, env=get_perf_environment(), **options)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    """The root of a stock Linux 6.1 guest, with recordings by the perf of `make static-perf`."""
    directory = tmp_path_factory.mktemp("board")
    (directory / "board").mkdir()
    source = PROJECT / "tests/workloads/map_insert.cpp"
    run(f"{CROSS}g++", "-O2", "-static", "-o", directory / "board/program", source)
    write_files(
        directory, {"sleep.c": "#include <unistd.h>\nint main(void) { return sleep(1); }\n"}
    )
    run(f"{CROSS}gcc", "-static", "-o", directory / "board/sleep", directory / "sleep.c")
    checkout = copy_project(directory / "my checkout")
    run_make(checkout, "static-perf")

    kernel = build_target("kernel-stock", "6.1")
    perf = checkout / "dist/perf"
    command = [SCRIPTS / "boot", "--kernel", kernel, "--perf", perf, "--shift", "3"]
    assert run(*command, directory, "bash", "-c", RECORD_SCRIPT).startswith("6.1.")
    return (directory / "board").rename(directory / "it's $(my) board,2")


@pytest.mark.extended
@pytest.mark.parametrize("name", ["samples", "unwound"])
def test_static_perf_unwinds_on_board(board, name, tmp_path):
    samples = (board.parent / name).read_text()
    assert samples.count("\n\n") > 500
    graph = render_graph(samples, tmp_path / "graph.svg")
    assert get_sample_fraction(graph, "_start") > 0.99
    assert get_sample_fraction(graph, "Worker::long_method") > 0.95


@pytest.mark.extended
def test_static_perf_looks_for_no_shared_library(board):
    """libdw would load libdebuginfod, and glibc its NSS modules."""
    perf = ["qemu-arm", "-strace", board.parent / "my checkout/dist/perf"]
    inputs = ["--force", "--input", board / "perf.data", "--symfs", f"{board},hierarchy"]
    output = run(*perf, "script", *inputs, "--unwind-style=libdw", "--time=1%/1")
    assert "(/program)" in output
    assert re.findall(r'open\w*\(.*"(.*\.so\b.*?)"', output) == []


@pytest.mark.extended
def test_make_flamegraph_renders_recording(board):
    variables = [f"DATA={board}/perf.data", f"SYSROOT={board}"]
    output = run_make(
        PROJECT, "flamegraph", *variables, f"ARGS=--kallsyms '{board.parent}/kallsyms'"
    )
    graph = board / "perf.data.svg"
    assert output.endswith(f"{graph}\n") and "does not contain" not in output
    assert [name for name, _ in list_frames(graph)[:3]] == ["all", "program", "_start"]
    assert get_sample_fraction(graph, "Worker::long_method") > 0.95
    assert (
        get_sample_fraction(graph, "[kernel.kallsyms]")
        == 0
        < get_sample_fraction(graph, "schedule")
    )


@pytest.mark.extended
def test_binary_missing_from_sysroot_is_reported(board, tmp_path):
    result = run_flamegraph("--output", "graph.svg", board / "perf.data", ".", cwd=tmp_path)
    assert result.returncode == 0 and ". does not contain /program" in result.stdout, result.stdout
    assert get_sample_fraction(tmp_path / "graph.svg", "[program]") > 0.99


def assert_fails_and_preserves_output(directory, arguments, expected_error):
    write_files(directory, {"old.svg": "the previous graph\n"})
    options = ["--perf", build_target("perf-host"), "--output", "old.svg"]
    result = run_flamegraph(*options, *arguments, cwd=directory)
    assert result.returncode and expected_error in result.stdout, result.stdout
    assert (directory / "old.svg").read_text() == "the previous graph\n"


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["perf.data"], "expected arguments RECORDING SYSROOT"),
        (["missing", "."], "no such recording: missing"),
        (["perf.data", "missing"], "no such directory: missing"),
        (["perf.data", "old.svg"], "Unpack or mount it first"),
        (["--output", "perf.data", "perf.data", "."], "must end in .svg"),
        (["--output", "missing/a.svg", "perf.data", "."], "cannot write missing/a.svg"),
        (["old.svg", "."], "perf cannot read old.svg"),
    ],
)
def test_invalid_arguments_are_rejected(tmp_path, arguments, expected_error):
    (tmp_path / "perf.data").touch()
    assert_fails_and_preserves_output(tmp_path, arguments, expected_error)


@pytest.mark.extended
def test_recording_without_call_chains_is_rejected(board, tmp_path):
    assert_fails_and_preserves_output(tmp_path, [board / "flat.data", "."], "Record with -g")


def format_sample(command: str, event: str, *symbols: str, period: int = 1) -> str:
    frames = "".join(f"\t 4f0 {symbol} (/bin/app)\n" for symbol in symbols)
    return f"{command} {period:10} {event}: \n{frames}\n"


def test_special_characters_do_not_split_frames(tmp_path):
    text = format_sample(
        "a: b\x01", "cycles", "stage 2", "<[u8; 4]>::eq", "operator&", "caf\u00e9\\'"
    )
    assert list_frames(render_graph(text * 3, tmp_path / "graph.svg")) == [
        ("all", 3),
        ("a: b?", 3),
        ("caf\u00e9\u2216'", 3),
        ("operator&", 3),
        ("\u2039[u8: 4]\u203a::eq", 3),
        ("stage_2", 3),
    ]


def test_flame_graph_has_one_root_per_event(tmp_path):
    text = format_sample("app", "cycles:u", "main", period=250_000) * 2
    text += format_sample("app", "sched:sched_switch")
    assert list_frames(render_graph(text, tmp_path / "graph.svg"))[1:] == [
        ("cycles:u", 2),
        ("sched:sched_switch", 1),
        ("app", 2),
        ("app", 1),
        ("main", 2),
        ("[no frames]", 1),
    ]


def test_graph_of_an_earlier_recording_is_reported(tmp_path):
    graph = render_graph(format_sample("app", "cycles", "start"), tmp_path / "a.svg")
    command = [sys.executable, "-B", SCRIPTS / "lib/flame_graph.py", "title", graph]
    output = run(*command, input=format_sample("app", "offcpu-time", "sleep"), stdin=None)
    assert f"{graph} is from an earlier recording" in output


def test_off_cpu_samples_get_their_own_graph_and_boxes_are_weighed_by_period(tmp_path):
    text = format_sample("app 2", "cycles", "start", period=1) * 9
    text += format_sample("app 2", "cycles", "fun_4e0", period=1000)
    text += format_sample("app", "offcpu-time", "sleep", period=1_000_000) * 5
    text += format_sample("app", "offcpu-time", "lock", period=40_000_000)
    assert list_frames(render_graph(text, tmp_path / "a.data.svg"))[1:] == [
        ("app 2", 1009),
        ("fun_4e0 [app]", 1000),
        ("start", 9),
    ]
    assert list_frames(tmp_path / "a.data.off-cpu.svg")[1:] == [
        ("app", 45_000_000),
        ("lock", 40_000_000),
        ("sleep", 5_000_000),
    ]
