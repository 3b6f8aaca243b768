# SPDX-License-Identifier: GPL-2.0
"""Selects the test parameters that make test-all runs and make test omits."""

from fnmatch import fnmatchcase

import pytest

# The guest jobs that take long, or that repeat another job with a different compiler or linker.
# Every other job is quick.
_EXTENDED_JOB_PATTERNS = (
    # Debian's programs, whose job names end in their size, except a short run of python3
    *("python3_16", "sqlite3_*", "xz_*", "perl_*", "lua_*", "bash_*", "zstd_*", "lame_*"),
    *("cjpeg_*", "vpxenc_*", "openssl_*", "astyle_*", "ripgrep_*", "script_*"),
    *("memcached_*", "haproxy_*", "uwsgi-core_*", "nginx_*"),
    # Slow to build or to run
    *("rust", "vfp_*", "spawn", "every_switch", "kernel_cycles", "threads*", "unmapped"),
    *("map_*", "top", "top_warning", "with_kernel", "coroutine", "longjmp", "lazy_binding"),
    # Variants
    *("musl_*", "merged_*", "soft_float", "gprof", "conditional_arm"),
    *("noreturn_arm", "noreturn_clang", "interpreter_*", "frames_probing", "statics"),
    *("exceptions_clang", "signals_arm", "frames_clang_arm_o2"),
    *("frames_*_o0", "frames_*_thumb1", "frames_protected", "frames_lto", "frames_static"),
    *("frames_non_pie", "frames_gold", "frames_lld", "frames_separate_code", "frames_musl*"),
)


def is_extended_job(job_name: str) -> bool:
    return any(fnmatchcase(job_name, pattern) for pattern in _EXTENDED_JOB_PATTERNS)


def mark_extended(*cases: object) -> list[object]:
    """Return `cases` for pytest.mark.parametrize(). A tuple holds the arguments of one case."""
    arguments = (case if type(case) is tuple else (case,) for case in cases)
    return [pytest.param(*values, marks=pytest.mark.extended) for values in arguments]
