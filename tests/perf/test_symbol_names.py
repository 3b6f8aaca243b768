# SPDX-License-Identifier: GPL-2.0
"""A stripped program in perf's tools: detected functions, and their names from debuginfod."""

import os
import re
import select
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from binary import read_functions
from host_perf import PerfSourceFile, get_input_options, run_perf
from perf_jobs import use_backend_recording
from programs import GCC, Program
from project import CROSS, SCRIPTS, build_target, get_perf_environment, run
from recorder import Job
from self_tests import parse_test_results

STRIPPED = Program("stripped", f"{GCC} -O2 -g -s -no-pie", ["blocking.c"])
REPORT = ("report", "--stdio", "--quiet", "--sort=sym", "--no-children", "--call-graph=none")
SAMPLING = "-e cycles/period=100003/u"
FLAT_JOB = Job(
    "stripped_flat",
    f"perf record -N {SAMPLING} -o $job.data ./stripped >&2; perf {' '.join(REPORT)} -i $job.data",
    [STRIPPED],
)
CHAINS_JOB = Job(
    "stripped_chains",
    "record -r 1 -m 16M -e cycles/period=1000003/u --call-graph dwarf,1024 ./stripped",
    [STRIPPED],
)
TOP_JOB = Job(
    "top_stripped",
    f"""bash -c 'while ./stripped; do :; done' >/dev/null & trap "kill $!" EXIT
{{ for i in {{1..40}}; do grep -q ' stripped .* fun_' $job.out || sleep 0.5; done; echo q; }} |
    stdbuf -oL perf top --stdio {SAMPLING} -d 1 --proc-map-timeout 100000""",
    [STRIPPED],
)
HOT_FUNCTIONS = ["run_long_body", "run_short_loop"]
TIMEOUT_SECONDS = 60
NOTE_HEADER_SIZE = 16


def get_unstripped_path(recording):
    return STRIPPED.get_unstripped_path(recording.program_directory)


def list_detected_names(recording):
    starts = {each.name: each.start for each in read_functions(get_unstripped_path(recording))}
    return [f"fun_{starts[name]:x}" for name in HOT_FUNCTIONS]


def list_hot_symbols(report):
    """Return the symbols with over 10% of the samples, which must have nearly all of them."""
    rows = re.findall(r"^ *([\d.]+)% +\[\.\] (\S+)", report, re.MULTILINE)
    hot_rows = [(float(percentage), name) for percentage, name in rows if float(percentage) > 10]
    assert sum(percentage for percentage, _ in hot_rows) > 95, report
    return [name for _, name in hot_rows]


@use_backend_recording(FLAT_JOB)
def test_flat_report_has_one_row_for_each_function(recording):
    expected = list_detected_names(recording)
    assert list_hot_symbols(recording.output) == expected
    assert list_hot_symbols(run_perf(*REPORT, *get_input_options(recording)).stdout) == expected
    names = run(f"{CROSS}addr2line", "-fie", get_unstripped_path(recording), expected[0][4:])
    assert re.search(r"^run_long_body\n.*blocking\.c:\d+", names, re.MULTILINE)


@use_backend_recording(FLAT_JOB)
def test_detection_can_be_turned_off(recording, tmp_path):
    (tmp_path / "config").write_text("[ehabi]\nfunctions = false\n")
    report = run_perf(*REPORT, *get_input_options(recording), config=tmp_path / "config").stdout
    assert "fun_" not in report and report.count("[.] 0x") > 100


@use_backend_recording(FLAT_JOB)
def test_detected_function_can_be_annotated(recording):
    name = list_detected_names(recording)[1]
    options = ["--stdio", f"--objdump={CROSS}objdump", "--disassembler-style=force-thumb"]
    listing = run_perf("annotate", *get_input_options(recording), *options, name).stdout
    assert f" {name[4:]}:" in listing and re.search(r"[1-9][\d.]+ +: +\w+: +eor", listing), listing


@use_backend_recording(CHAINS_JOB)
def test_flame_graph_has_one_box_for_each_function(recording, tmp_path):
    _ = recording.output
    arguments = ["--output", tmp_path / "a.svg", recording.get_path("data"), recording.symfs]
    perf = build_target("perf-host")
    run(SCRIPTS / "flamegraph", "--perf", perf, *arguments, env=get_perf_environment())
    for name in list_detected_names(recording):
        assert (tmp_path / "a.svg").read_text().count(f"<title>{name} [stripped] (") == 1


@pytest.mark.extended
@use_backend_recording(TOP_JOB)
def test_top_shows_detected_functions(recording):
    assert list_detected_names(recording)[0] in recording.output


@contextmanager
def serve_directory(directory):
    """Yield the URL of an HTTP server. Debian's debuginfod cannot be limited to loopback."""
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def run_report_with_server(recording, url, cache_directory, *options):
    environment = {"DEBUGINFOD_URLS": url, "DEBUGINFOD_CACHE_PATH": str(cache_directory)}
    command = [build_target("perf-host"), "report", "--stdio", *get_input_options(recording)]
    return run(*command, *options, env=get_perf_environment() | environment | {"no_proxy": "*"})


@use_backend_recording(FLAT_JOB)
def test_debuginfod_supplies_names_and_source_lines(recording, tmp_path):
    _ = recording.output
    note, section = tmp_path / "note", ".note.gnu.build-id"
    program = recording.symfs / "work/stripped"
    run(f"{CROSS}objcopy", f"--dump-section={section}={note}", program, tmp_path / "unused")
    debug_file = tmp_path / "buildid" / note.read_bytes()[NOTE_HEADER_SIZE:].hex() / "debuginfo"
    debug_file.parent.mkdir(parents=True)
    # Linking with -s changes the build id, so give the debug file that of the recorded one.
    options = ["--only-keep-debug", f"--update-section={section}={note}"]
    run(f"{CROSS}objcopy", *options, get_unstripped_path(recording), debug_file)

    with serve_directory(tmp_path) as url:
        report = run_report_with_server(recording, url, tmp_path / "cache", "--sort=sym")
        lines = run_report_with_server(recording, url, tmp_path / "cache", "--sort=srcline")
        empty_symfs = f"--symfs={debug_file.parent}"
        no_binary = run_report_with_server(recording, url, tmp_path / "cache", empty_symfs)
    assert not any(name in no_binary for name in HOT_FUNCTIONS), no_binary
    assert list_hot_symbols(report) == HOT_FUNCTIONS
    assert "cannot get" not in report and re.search(r"% +blocking\.c:\d+", lines), lines

    report = run_report_with_server(recording, url, tmp_path / "empty", "--sort=sym")
    assert "debuginfod cannot get the symbols of /work/stripped: Connection refused" in report
    assert list_hot_symbols(report) == list_detected_names(recording)


def test_debuginfod_self_test_passes():
    perf, directory = build_target("perf-host"), PerfSourceFile("tools/perf")
    environment = get_perf_environment() | {"PATH": f"{perf.parent}:{os.environ['PATH']}"}
    output = run(perf, "test", "from debuginfod", cwd=directory, env=environment)
    assert parse_test_results(output) == {"Symbols of a stripped file from debuginfod": "Ok"}


@use_backend_recording(FLAT_JOB)
def test_host_perf_has_the_tui(recording):
    command = [build_target("perf-host"), "report", "--tui", *get_input_options(recording)]
    environment = get_perf_environment() | {"TERM": "vt100", "LINES": "24", "COLUMNS": "100"}
    terminal, perf_terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), perf_terminal)
    with subprocess.Popen(command, env=environment, **streams) as process:
        os.close(perf_terminal)
        screen = b""
        try:
            while list_detected_names(recording)[1].encode() not in screen:
                assert select.select([terminal], [], [], TIMEOUT_SECONDS)[0], screen
                screen += os.read(terminal, 4096)
        finally:
            process.kill()
            os.close(terminal)
    assert b"\x1b[" in screen and b"Overhead" in screen
