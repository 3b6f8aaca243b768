# SPDX-License-Identifier: GPL-2.0
"""Unwinding at every instruction of every frame layout, by compiler, instruction set and linker."""

from checks import assert_recording_chains, find_unsampled_instructions, select_samples_within
from fixtures import use_recording
from jobs import MIXED_JOB
from programs import CLANG, GCC, MUSL_GCC, Unit
from recorder import ALL_SETUPS, BACKEND
from scenarios import (
    IGNORE_FLOAT_ABI,
    MAIN_CHAIN,
    MUSL_MAIN_CHAIN,
    THUMB1_OPTIONS,
    create_scenario,
)

LAYOUT_FUNCTIONS = [
    "with_alloca",
    "with_vla",
    "realigned",
    "over_4k",
    "with_vpush",
    "variadic",
    "shrink_wrapped",
    "tail_caller",
]


def create_frames_scenario(name, compiler, link="", main_chain=MAIN_CHAIN, options=""):
    has_tail_calls = not {"-O0", "-march=armv6"} & {*compiler.split(), *options.split()}
    callers = [*LAYOUT_FUNCTIONS, "tail_callee" if has_tail_calls else "tail_callee tail_caller"]
    chains = [f"{leaf}{caller} {main_chain}" for caller in callers for leaf in ("", "leaf ")]
    chains += [f"leaf_using_lr {main_chain}", main_chain]
    unit = Unit("frames.c", f"{compiler} {options}")
    return create_scenario(f"frames_{name}", compiler, [unit], chains, link=link, period=1009)


STATIC_MAIN_CHAIN = "main __libc_start_call_main __libc_start_main|__libc_start_main_impl _start"
STATIC_MUSL_MAIN_CHAIN = MUSL_MAIN_CHAIN.replace("libc", "libc_start_main_stage2")

BUILDS = [
    *(
        create_frames_scenario(f"{name}_{mode}_{level.lower()}", f"{compiler} -m{mode} -{level}")
        for name, compiler in (("gcc", GCC), ("clang", CLANG))
        for mode in ("thumb", "arm")
        for level in ("O0", "O2")
    ),
    create_frames_scenario("apcs", f"{GCC} -O2 -marm -mapcs-frame -fno-omit-frame-pointer"),
    create_frames_scenario(
        "gcc_thumb1", f"{GCC} -O2", link=IGNORE_FLOAT_ABI, options=THUMB1_OPTIONS
    ),
    create_frames_scenario(
        "clang_thumb1", f"{CLANG} -O2", link=IGNORE_FLOAT_ABI, options=THUMB1_OPTIONS
    ),
    create_frames_scenario("protected", f"{GCC} -O2 -fstack-protector-all"),
    create_frames_scenario("lto", f"{GCC} -O2 -flto -ffat-lto-objects"),
    create_frames_scenario("static", f"{GCC} -O2 -static", main_chain=STATIC_MAIN_CHAIN),
    create_frames_scenario("non_pie", f"{GCC} -O2 -fno-pie -no-pie"),
    create_frames_scenario("gold", f"{GCC} -O2", link="-fuse-ld=gold"),
    create_frames_scenario(
        "lld", f"{CLANG} -O2 -mthumb", link="-fuse-ld=lld-16 -Wl,--image-base=0x200000"
    ),
    create_frames_scenario("separate_code", f"{GCC} -Os", link="-Wl,-z,separate-code"),
    create_frames_scenario("musl", f"{MUSL_GCC} -O2", main_chain=MUSL_MAIN_CHAIN),
    create_frames_scenario(
        "musl_static", f"{MUSL_GCC} -O2 -static", main_chain=STATIC_MUSL_MAIN_CHAIN
    ),
]


@use_recording(*BUILDS)
def test_every_instruction_has_its_exact_chain(recording):
    assert_recording_chains(recording, recording.job.chains)
    assert not find_unsampled_instructions(recording, LAYOUT_FUNCTIONS)


# The loops that probe a large alloca() never run.
@use_recording(
    create_frames_scenario("probing", f"{GCC} -O2 -fstack-protector-all -fstack-clash-protection")
)
def test_unwinds_frames_with_stack_probes(recording):
    assert_recording_chains(recording, recording.job.chains)


CONDITIONAL_FUNCTIONS = ("early_return", "conditional_epilogue", "conditional_tail_call")


def create_conditional_scenario(mode):
    chains = [
        f"{leaf}{caller} {MAIN_CHAIN}" for caller in CONDITIONAL_FUNCTIONS for leaf in ("", "leaf ")
    ]
    chains += [f"leaf {MAIN_CHAIN}", f"stale_lr {MAIN_CHAIN}"]
    compiler = f"{GCC} -DINSTRUCTION_SET=.{mode}"
    return create_scenario(f"conditional_{mode}", compiler, ["conditional.S"], chains, period=1009)


@use_recording(create_conditional_scenario("thumb"), create_conditional_scenario("arm"))
def test_unwinds_it_blocks_and_ignores_a_stale_lr(recording):
    """A sample's registers lack the CPSR, so the backend may not know if a conditional pop ran."""
    truncated_chain = ["conditional_tail_call"] if recording.setup == BACKEND else []
    assert_recording_chains(recording, [*recording.job.chains, *truncated_chain])
    truncated_leaves = {
        sample.frames[0]
        for sample in recording.samples
        if recording.oracle.get_labels(sample.frames) == truncated_chain
    }
    assert len(truncated_leaves) == len(truncated_chain)
    unsampled = find_unsampled_instructions(recording, [*CONDITIONAL_FUNCTIONS, "stale_lr"])
    assert len(unsampled) <= len(truncated_chain)


FLOAT_HELPERS = ["__aeabi_dmul|__muldf3", "__aeabi_ddiv|__divdf3", "__aeabi_dadd|__adddf3"]
SOFT_FLOAT = create_scenario(
    "soft_float",
    GCC,
    [Unit("soft_float.c", f"{GCC} -Os {THUMB1_OPTIONS}")],
    # The switch helper adds an offset to its return address.
    [*(f"{helper} compute_step {MAIN_CHAIN}" for helper in FLOAT_HELPERS), "__gnu_thumb1_case_uqi"],
    link=IGNORE_FLOAT_ABI,
    period=2003,
)


@use_recording(SOFT_FLOAT)
def test_unwinds_soft_float_helpers(recording):
    assert_recording_chains(recording, recording.job.chains)


@use_recording(MIXED_JOB, setups=ALL_SETUPS)
def test_unwinds_through_every_kind_of_object_file(recording):
    assert_recording_chains(recording, recording.job.chains)


# mcount is called with lr pushed and returns with it popped, and SIGPROF arrives anywhere.
MCOUNT_LABELS = "__gnu_mcount_nc@plt|libc|sigreturn"


@use_recording(create_scenario("gprof", f"{GCC} -O2 -pg -Wl,-z,now", ["frames.c"], [], period=2003))
def test_unwinds_code_that_calls_mcount(recording):
    """The pushed lr truncates the chain at the caller of the PLT entry, and at a leaf in mcount."""
    functions = "|".join([*LAYOUT_FUNCTIONS, "tail_callee", "leaf", "leaf_using_lr"])
    chains = [
        f"{MCOUNT_LABELS}|{functions}+ {MAIN_CHAIN}",
        f"{MCOUNT_LABELS}+ leaf",
        f"__gnu_mcount_nc@plt {functions}",
    ]
    assert_recording_chains(recording, chains, select_samples_within(recording, "with_vla"))
