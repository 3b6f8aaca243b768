# SPDX-License-Identifier: GPL-2.0
"""The programs, jobs and expected call chains that several test modules share."""

from collections.abc import Sequence

from programs import CLANG, CLANGXX, GCC, GXX, Program, Unit
from recorder import Job, format_dense_record
from scenarios import (
    GCC_ARM,
    GCC_THUMB,
    IGNORE_FLOAT_ABI,
    MAIN_CHAIN,
    THUMB1_OPTIONS,
    Scenario,
    create_scenario,
)

# C++ code that spends its time in std::map

_CORTEX_A7 = "-mcpu=cortex-a7 -mfpu=neon-vfpv4"
_DEBUG = "-O0 -g -fno-omit-frame-pointer"
_STRIPPED = "-O2 -s -fomit-frame-pointer"
_LONG_RECORD = "record -F 1000 -p $! sleep 5"
_SHORT_RECORD = "record -p $! sleep 1.5"


def _create_map_job(name: str, compiler: str, record_command: str) -> Job:
    """Return a job that runs `record_command` once the program, $!, has entered its loop."""
    program = Program(name, f"{compiler} {_CORTEX_A7}", ["map_insert.cpp"])
    command = f"./{name} & trap 'kill $!' EXIT; sleep 0.05; {record_command}"
    return Job(name, command, [program])


MAP_THUMB = _create_map_job("map_thumb", f"{GXX} -mthumb {_DEBUG}", _LONG_RECORD)
MAP_ARM = _create_map_job("map_arm", f"{GXX} -marm {_DEBUG}", _LONG_RECORD)
MAP_CLANG = _create_map_job("map_clang", f"{CLANGXX} -mthumb {_DEBUG}", _SHORT_RECORD)
MAP_STRIPPED = _create_map_job("map_stripped", f"{GXX} -mthumb {_STRIPPED}", _SHORT_RECORD)

# Mixed compilers, instruction sets and frame layouts


def _create_mixed_program() -> tuple[Program, str]:
    """Return a program whose only call chain crosses every kind of object file, and that chain."""
    compilers = {
        f"{compiler}_{mode}_{frame}": f"{command} -m{mode} {options}"
        for frame, options in (
            ("o0", "-O0 -fno-omit-frame-pointer"),
            ("nofp", "-O2 -fomit-frame-pointer"),
            ("fp", "-O2 -fno-omit-frame-pointer"),
        )
        for compiler, command in (("gcc", GCC), ("clang", CLANG))
        for mode in ("thumb", "arm")
    }
    compilers["apcs"] = f"{GCC} -marm -O2 -mapcs-frame -fno-omit-frame-pointer"
    compilers["thumb1"] = f"{GCC} -O2 {THUMB1_OPTIONS}"
    functions = [*compilers, "enter_assembly"]
    units = [
        Unit("chain_link.c", f"{command} -DLINK_NAME={name} -DCALLEE={callee}")
        for (name, command), callee in zip(compilers.items(), functions[1:], strict=True)
    ]
    program = Program(
        "mixed",
        f"{GCC} -O2 -DCALLEE={functions[0]}",
        ["chain_main.c", *units, "assembly.S", "spin.c"],
        link=IGNORE_FLOAT_ABI,
    )
    innermost = "spin no_save_directive cantunwind only_cfi"
    return program, " ".join([innermost, *reversed(functions), MAIN_CHAIN])


MIXED_PROGRAM, MIXED_CHAIN = _create_mixed_program()
MIXED_JOB = Scenario(
    "mixed", format_dense_record("./mixed", 10007), [MIXED_PROGRAM], chains=[MIXED_CHAIN]
)

_APCS = f"{GCC} -O0 -marm -mapcs-frame"
_APCS_PROGRAM = Program(
    "apcs",
    f"{_APCS} -DCALLEE=middle",
    ["chain_main.c", Unit("chain_link.c", f"{_APCS} -DLINK_NAME=middle -DCALLEE=spin"), "spin.c"],
)
APCS_JOB = Job("apcs", format_dense_record("./apcs", 10007), [_APCS_PROGRAM])

# Signal frames

# The handlers that the program installs with the raw system call
_RAW_HANDLERS = ("on_sigpage", "on_rt_sigpage", "on_arm", "on_rt_arm", "on_thumb", "on_rt_thumb")
SIGNAL_CHAINS = [
    f"spin on_plain sigreturn libc+ raise_signal {MAIN_CHAIN}",
    f"spin on_siginfo sigreturn libc+ raise_signal {MAIN_CHAIN}",
    f"spin on_outer sigreturn libc+ raise_signal {MAIN_CHAIN}",
    f"spin on_inner sigreturn libc+ on_outer sigreturn libc+ raise_signal {MAIN_CHAIN}",
    f"spin on_alt_stack sigreturn libc / libc+ raise_signal {MAIN_CHAIN}",
    *(
        f"spin {handler} sigreturn libc+ raise_with_restorer {MAIN_CHAIN}"
        for handler in _RAW_HANDLERS
    ),
    f"spin on_timer sigreturn wait_for_timer {MAIN_CHAIN}",
    f"spin on_fault sigreturn load_word {MAIN_CHAIN}",
]


def create_signal_scenario(
    name: str, compiler: str, chains: Sequence[str] = SIGNAL_CHAINS
) -> Scenario:
    handlers = " ".join(chain.split()[1] for chain in chains)
    sources = ["signals.c", "signal_support.S"]
    return create_scenario(name, compiler, sources, chains, callbacks=handlers)


SIGNALS_THUMB = create_signal_scenario("signals_thumb", GCC_THUMB)

# Processes and threads

DISABLE_ASLR = """
echo 0 >/proc/sys/kernel/randomize_va_space
trap 'echo 2 >/proc/sys/kernel/randomize_va_space' EXIT
"""

FORK = create_scenario("fork", GCC_THUMB, ["fork.c"], [])
WORKER_CHAIN = f"spin run_worker start_worker recurse recurse recurse recurse {MAIN_CHAIN}"

THREAD_START_ROUTINES = ("first_thread", "second_thread")

# Different code at the same address

_LOCALS_SIZES = {"small_frame": 8, "large_frame": 40}
CALLER_UNITS = {
    name: Unit("fixed_offset_call.S", f"{GCC} -DNAME={name} -DLOCALS_SIZE={size}")
    for name, size in _LOCALS_SIZES.items()
}
# The second library is linked for an unavailable address, so it is loaded at that of the first.
CALLER_LIBRARIES = [
    Program(f"{name}.so", GCC, [unit], link=f"-shared -Wl,-Ttext-segment={base}", callbacks=name)
    for (name, unit), base in zip(CALLER_UNITS.items(), ("0", "0xffff0000"), strict=True)
]
RELOAD = Scenario(
    "reload",
    format_dense_record("./reload", 10007),
    [
        Program("reload", GCC_THUMB, ["reload_library.c", "spin.c"], callbacks="spin"),
        *CALLER_LIBRARIES,
    ],
    chains=[f"spin {name} run_library {MAIN_CHAIN}" for name in CALLER_UNITS],
)
GENERATED_CODE = create_scenario(
    "generate",
    GCC_THUMB,
    ["jit.c", *CALLER_UNITS.values()],
    [f"spin generated copy_and_run {MAIN_CHAIN}"],
)
ALIASED_CODE = create_scenario(
    "aliased",
    GCC_THUMB,
    ["jit_mappings.c", *CALLER_UNITS.values()],
    [f"spin memfd:generated run_code {MAIN_CHAIN}"],
)

# Samples in the kernel

# _exit(), which makes this system call, has no regular stack frame.
NR_EXIT_GROUP = 248

KERNEL_ENTRY_PROGRAM = Program("kernel_entry", f"{GCC_THUMB} -Wl,-z,now", ["kernel_entry.c"])
SYSTEM_CALL_CHAIN = f"libc make_system_calls {MAIN_CHAIN}"
PAGE_FAULT_CHAIN = f"touch_page take_page_faults {MAIN_CHAIN}"
SLEEP_CHAIN = f"libc+ switch_contexts {MAIN_CHAIN}"


def create_kernel_scenario(name: str, chains: Sequence[str], arguments: str) -> Scenario:
    """`arguments` are those of `perf record`, including the command line of ./kernel_entry."""
    return Scenario(name, f"record -r 1 -m 64M {arguments}", [KERNEL_ENTRY_PROGRAM], chains=chains)


# Code that the kernel, the loader and the linker supply

_STUBS_PROGRAM = Program(
    "stubs",
    f"{GCC_THUMB} -fno-pie -no-pie",
    ["stubs.c"],
    link="-Wl,-z,lazy -Wl,--section-start=.far=0x4000000",
    callbacks="far_callee",
)


def create_stub_scenario(name: str, callees: Sequence[str], environment: str = "") -> Scenario:
    """Return a scenario that runs use_`name`() and expects samples in each of `callees`."""
    chains = [f"{callee} use_{name} {MAIN_CHAIN}" for callee in callees]
    command = format_dense_record(f"env {environment} ./stubs {name}", 2003)
    return Scenario(name, command, [_STUBS_PROGRAM], chains=chains)


VDSO = create_stub_scenario("vdso", ["[vdso]+ libc+"])

# Uprobes

# The kernel supports uprobes only in ARM code.
UPROBE_PROGRAM = Program(
    "probed",
    f"{GCC_ARM} -DCALLEE=outer",
    [
        "chain_main.c",
        Unit("chain_link.c", f"{GCC_ARM} -DLINK_NAME=outer -DCALLEE=inner"),
        Unit("chain_link.c", f"{GCC_ARM} -DLINK_NAME=inner -DCALLEE=spin"),
        "spin.c",
    ],
)
ADD_UPROBES = """
trap "perf probe -q --del '*'" EXIT
perf probe -x ./probed --add inner --add outer%return --add inner%return
"""
