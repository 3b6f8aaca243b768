# SPDX-License-Identifier: GPL-2.0
"""scripts/boot runs a command in the guest as if it were local."""

import os
import signal
import subprocess
import time

import pytest

from project import CROSS_ARM64, SCRIPTS, build_target, run, run_unchecked


def get_boot_command():
    return [SCRIPTS / "boot", "--kernel", build_target("kernel"), "--perf", build_target("perf")]


def run_boot(*arguments):
    return run_unchecked(*get_boot_command(), *arguments, stderr=subprocess.PIPE)


def test_arguments_files_output_and_status_are_forwarded(tmp_path):
    directory = tmp_path / "a b,c"
    directory.mkdir()
    (directory / "in").write_text("from the host\n")
    script = 'cat in >out; nproc; ls /sys/bus/event_source/devices; printf "[%s]" "$@" >&2; exit 7'
    result = run_boot("--smp", "2", directory, "sh", "-c", script, "sh", "$(a) 'b'\n", "")
    assert (result.returncode, result.stderr) == (7, "[$(a) 'b'\n][]")
    assert result.stdout.startswith("2\narmv7_cortex_a7\n")
    assert (directory / "out").read_text() == "from the host\n"


@pytest.mark.extended
def test_shared_files_are_owned_by_root_in_guest(tmp_path):
    (tmp_path / "old").touch()
    if os.geteuid() == 0:
        os.chown(tmp_path / "old", 1000, 1000)
    assert run_boot(tmp_path, "sh", "-c", "touch new; stat -c %u old new").stdout == "0\n0\n"


@pytest.mark.extended
def test_early_poweroff_exits_with_125(tmp_path):
    result = run_boot(tmp_path, "sh", "-c", "echo partial output; poweroff -f")
    assert (result.returncode, result.stdout) == (125, "partial output\n")
    assert "reboot: Power down" in result.stderr


def test_timeout_exits_with_124(tmp_path):
    result = run_boot("--timeout", "1", tmp_path, "sh", "-c", "while :; do :; done")
    assert result.returncode == 124
    assert "did not finish within 1 seconds" in result.stderr


def test_sigint_stops_guest_and_removes_temp_files(tmp_path):
    temp_directory, pipe = tmp_path / "my temp,1", subprocess.PIPE
    temp_directory.mkdir()
    command = ["env", "--default-signal=INT", f"TMPDIR={temp_directory}", *get_boot_command()]
    command += [tmp_path, "sh", "-c", "touch started; while :; do :; done"]
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True) as process:
        while not (tmp_path / "started").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        # QEMU shares the pipes, so this also waits for QEMU to exit.
        process.communicate()
    assert process.returncode == 130
    assert not list(temp_directory.iterdir())


@pytest.mark.extended
def test_arm64_guest_runs_32_and_64_bit_programs(tmp_path):
    (tmp_path / "lp64.c").write_text("int main(void) { return sizeof(long); }\n")
    run(f"{CROSS_ARM64}gcc", "-static", "-o", "lp64", "lp64.c", cwd=tmp_path)
    script = "uname -m; perf stat -x, -e instructions:u true 2>&1; ./lp64"
    result = run_boot("--kernel", build_target("kernel-arm64"), tmp_path, "sh", "-c", script)
    machine, counts = result.stdout.splitlines()
    assert (machine, result.returncode) == ("aarch64", 8)
    assert int(counts.split(",")[0]) > 10000
