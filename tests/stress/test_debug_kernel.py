# SPDX-License-Identifier: GPL-2.0
"""Runs the invariant checks and stress workloads on two CPUs, under lockdep, KASAN and UBSAN."""

import math
import os
import re

import pytest

from stress.stress_guest import build_debug_kernel, build_program, list_sources, run_in_guest

# tests/stress/run sets these for a long run.
KERNEL_VARIANTS = os.environ.get("STRESS_KERNELS", "pan").split()
SAMPLE_COUNT = int(os.environ.get("STRESS_SAMPLES", "200000"))
SEED = int(os.environ.get("STRESS_SEED", "1"))

pytestmark = pytest.mark.extended


def find_in_sources(program, pattern):
    return re.findall(pattern, "".join(path.read_text() for path in list_sources(program)))


CHECKS = [
    name + suffix
    for macro, name in find_in_sources("checks", r"\b(CHECK(?:_BOTH|_VOLATILE)?)\((check_\w+)\)")
    for suffix in (("/file", "/volatile") if macro == "CHECK_BOTH" else ("",))
]
WORKLOADS = find_in_sources("stress", r'\{ "([\w-]+)", step_\w+,')

# The other workloads are ten times slower than syscall-bursts, and divide the remainder equally.
SAMPLE_FRACTIONS = {
    "syscall-bursts": 0.87,
    "file-churn": 0.02,
    "pending-samples": 0.02,
    "pending-hotplug": 0.02,
    "pending-per-thread": 0.02,
}


def get_sample_quota(workload):
    remainder = 1 - sum(SAMPLE_FRACTIONS.values())
    fraction = SAMPLE_FRACTIONS.get(workload, remainder / (len(WORKLOADS) - len(SAMPLE_FRACTIONS)))
    return math.ceil(fraction * SAMPLE_COUNT / len(KERNEL_VARIANTS))


@pytest.fixture(scope="module", params=KERNEL_VARIANTS)
def run_cases(request, tmp_path_factory):
    """A function that runs `program` once for each item of `arguments`, all in one boot.

    `arguments` maps the name of a case to its arguments. The result maps it to its output.
    """
    kernel = build_debug_kernel(request.param)

    def run_program(program, arguments, timeout):
        directory = tmp_path_factory.mktemp(program)
        build_program(program, directory, f"-D{request.param.upper()}")
        script = f"set -f; cp {program} /tmp"
        for name, case_arguments in arguments.items():
            command = f"timeout {timeout} /tmp/{program} {name} {case_arguments}"
            script += f"; echo {name} $({command} 2>&1; echo status $?)"
        total_timeout = str(timeout * len(arguments))
        output = run_in_guest(kernel, directory, script, "--smp", "2", "--timeout", total_timeout)
        console = (directory / "console").read_text(errors="replace")
        assert "KernelAddressSanitizer initialized" in console
        assert "Lock dependency validator" in console
        return dict(line.split(" ", 1) for line in output.splitlines())

    return run_program


@pytest.fixture(scope="module")
def check_outputs(run_cases):
    return run_cases("checks", dict.fromkeys(CHECKS, ""), 300)


@pytest.fixture(scope="module")
def stress_outputs(run_cases):
    arguments = {name: f"{SEED} {get_sample_quota(name)}" for name in WORKLOADS}
    return run_cases("stress", arguments, 600 + SAMPLE_COUNT // 1000)


@pytest.mark.parametrize("name", CHECKS)
def test_invariant(check_outputs, name):
    print(check_outputs[name])
    assert check_outputs[name].endswith("status 0")


@pytest.mark.parametrize("workload", WORKLOADS)
def test_workload_causes_no_kernel_error(stress_outputs, workload):
    print(stress_outputs[workload])
    assert stress_outputs[workload].endswith("status 0")
    assert int(stress_outputs[workload].split()[0]) >= get_sample_quota(workload)


def get_count(output, label):
    return int(re.search(rf"(\d+) {label}", output)[1])


@pytest.mark.parametrize("workload", [name for name in WORKLOADS if name.startswith("pending")])
def test_workload_completes_pending_samples(stress_outputs, workload):
    assert get_count(stress_outputs[workload], "completed") >= get_sample_quota(workload) / 10


def test_per_thread_events_complete_pending_samples(stress_outputs):
    completion_count = get_count(stress_outputs["pending-per-thread"], "per-thread completions")
    assert completion_count >= get_sample_quota("pending-per-thread") / 10


def test_file_churn_uses_rules_cached_by_file(stress_outputs):
    chain_count = get_count(stress_outputs["file-churn"], "file chains")
    assert chain_count >= get_sample_quota("file-churn") / 100
