# SPDX-License-Identifier: GPL-2.0
"""Runs libFuzzer on the core and the backend, under ASan and UBSan."""

import os
import re
from pathlib import Path

import pytest

from backend import (
    get_backend_directory,
    get_backend_options,
    get_tools_directory,
    list_backend_sources,
)
from core import SANITIZE
from fuzz.seeds import SEED_GENERATORS
from project import HOST_CLANG, HOST_STANDARD, run, run_unchecked

pytestmark = pytest.mark.extended

HERE = Path(__file__).parent

# tests/fuzz/run sets this for a long run, which takes a new seed each time.
DURATION_SECONDS = os.environ.get("FUZZ_SECONDS")
SHORT_RUN_COUNTS = {"walk": 50_000, "opcodes": 200_000, "tables": 5_000}

# The files of the backend that need the rest of perf
PERF_DEPENDENT_SOURCES = {
    "backend.c",
    "binary.c",
    "dso-binary.c",
    "file-identity.c",
    "frame-pointer-check.c",
    "registers.c",
    "truncation-cause.c",
    "truncation-stats.c",
    "walk.c",
}


@pytest.fixture(scope="module")
def build_fuzzer(tmp_path_factory):
    object_directory, tools = tmp_path_factory.mktemp("objects"), get_tools_directory()
    clang = [HOST_CLANG, HOST_STANDARD, "-g", "-O1", "-fsanitize=fuzzer", *SANITIZE]
    clang += ["-DHAVE_LIBDW_SUPPORT", "-Dfuzz_input=LLVMFuzzerTestOneInput"]
    clang += get_backend_options("include/uapi", "perf")

    names = {path.name for path in get_backend_directory().glob("*.c")}
    names |= {f"functions/{name}.c" for name in ("blocks", "bounds", "scan")}
    sources = list_backend_sources(*names - PERF_DEPENDENT_SOURCES)
    sources += tools.glob("lib/arm32_unwind/**/*.c")
    sources += [tools / "lib/ctype.c", tools / "lib/string.c"]
    run(*clang, "-c", *sorted(sources), cwd=object_directory)

    def link_fuzzer(name, program):
        link_inputs = [*sorted(object_directory.glob("*.o")), "-ldw", "-lelf"]
        run(*clang, "-Wall", "-Werror", HERE / f"{name}.c", *link_inputs, "-o", program)

    return link_fuzzer


@pytest.mark.parametrize("name", SHORT_RUN_COUNTS)
def test_fuzzer_finds_no_failure(name, build_fuzzer, tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for index, seed in enumerate(SEED_GENERATORS[name](tmp_path)):
        (corpus / f"seed-{index}").write_bytes(seed)
    build_fuzzer(name, tmp_path / name)

    if DURATION_SECONDS:
        run_options = [f"-max_total_time={DURATION_SECONDS}"]
    else:
        run_options = ["-seed=1", f"-runs={SHORT_RUN_COUNTS[name]}"]
    limits = ["-timeout=60", "-malloc_limit_mb=512"]
    result = run_unchecked(tmp_path / name, *run_options, *limits, corpus, cwd=tmp_path)
    assert result.returncode == 0, f"The failing input is in {tmp_path}:\n{result.stdout[-6000:]}"

    feature_counts = re.findall(r"(?:INITED|DONE) +cov: \d+ ft: (\d+)", result.stdout)
    seed_features, final_features = map(int, feature_counts)
    summary = result.stdout.splitlines()[-1]
    print(f"{summary} with {final_features} features, {seed_features} of them in the seeds")
    assert final_features > seed_features
