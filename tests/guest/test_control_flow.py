# SPDX-License-Identifier: GPL-2.0
"""Call chains through control flow other than plain calls and returns."""

from checks import assert_recording_chains, select_samples_by_leaf
from fixtures import use_recording
from programs import CLANG, GXX, Unit
from recorder import WALKER
from scenarios import GCC_ARM, GCC_THUMB, MAIN_CHAIN, NO_TAIL_CALLS, create_scenario


def create_noreturn_scenario(name, compiler, callers):
    chains = [
        f"spin spin_and_abort {callers}",
        f"spin on_abort sigreturn libc+ spin_and_abort {callers}",
    ]
    return create_scenario(name, compiler, ["noreturn.c"], chains, callbacks="on_abort")


@use_recording(
    create_noreturn_scenario("noreturn_thumb", GCC_THUMB, f"call_noreturn {MAIN_CHAIN}"),
    create_noreturn_scenario("noreturn_arm", GCC_ARM, f"call_noreturn {MAIN_CHAIN}"),
    # clang does not save lr in a function that cannot return, so its caller is unknown.
    create_noreturn_scenario(
        "noreturn_clang", f"{CLANG} -mthumb {NO_TAIL_CALLS} -fomit-frame-pointer", ""
    ),
)
def test_unwinds_through_noreturn_calls(recording):
    assert_recording_chains(recording, recording.job.chains)


CALLBACK_CHAINS = [
    "spin run_constructor libc _start",
    f"spin compare_numbers libc+ sort_numbers {MAIN_CHAIN}",
    "spin resolve_ifunc|indirect_function ld-linux-armhf+",
    f"spin run_ifunc_target {MAIN_CHAIN}",
    "spin run_exit_handler libc+ _start",
]


@use_recording(
    create_scenario(
        "callbacks",
        GCC_THUMB,
        ["callbacks.c"],
        CALLBACK_CHAINS,
        callbacks="run_constructor compare_numbers resolve_ifunc run_ifunc_target run_exit_handler",
    )
)
def test_unwinds_callbacks_from_libc_and_the_loader(recording):
    assert_recording_chains(recording, recording.job.chains)
    oracle = recording.oracle
    chains = [sample.frames for sample in select_samples_by_leaf(recording, "spin")]
    callbacks = {oracle.get_label(frames[1]) for frames in chains if oracle.is_complete(frames)}
    assert len(callbacks) == len(CALLBACK_CHAINS)


STATIC_OBJECT_CHAINS = [
    "spin Global::Global _GLOBAL__sub_I_global libc _start",
    "spin Global::~Global libc+ _start",
]


@use_recording(
    create_scenario(
        "statics",
        f"{GXX} {NO_TAIL_CALLS}",
        ["static_objects.cpp"],
        STATIC_OBJECT_CHAINS,
        callbacks="_GLOBAL__sub_I_global Global::~Global",
    )
)
def test_unwinds_static_constructors_and_destructors(recording):
    assert_recording_chains(recording, recording.job.chains)


# clang's cold part is a function that the hot part calls.
COLD_PART_CHAINS = [
    f"spin run_cold_path call_outlined call_outlined {MAIN_CHAIN}",
    f"spin split {MAIN_CHAIN}",
    f"split {MAIN_CHAIN}",
]
CLANG_HOT_COLD_SPLIT = f"{CLANG} -mthumb {NO_TAIL_CALLS} -mllvm -hot-cold-split"


@use_recording(
    create_scenario(
        "cold",
        GCC_THUMB,
        [Unit("cold.c", CLANG_HOT_COLD_SPLIT), "split.S"],
        COLD_PART_CHAINS,
        callbacks="run_cold_path",
    )
)
def test_unwinds_hot_and_cold_function_parts(recording):
    assert_recording_chains(recording, recording.job.chains)


def create_interpreter_scenario(name, compiler):
    chains = [f"run_interpreter {MAIN_CHAIN}", f"halve_value run_interpreter {MAIN_CHAIN}"]
    labels = ",".join(f"&&op{n}" for n in range(1024))
    handlers = "".join(f"op{n}:execute_opcode({n},&machine);continue;" for n in range(1024))
    unit = Unit("interpreter.c", f"{compiler} -DLABELS={labels} -DHANDLERS={handlers}")
    return create_scenario(f"interpreter_{name}", compiler, [unit], chains)


@use_recording(
    create_interpreter_scenario("thumb", GCC_THUMB),
    create_interpreter_scenario("arm", GCC_ARM),
    create_interpreter_scenario("clang", f"{CLANG} -mthumb {NO_TAIL_CALLS}"),
)
def test_unwinds_a_large_computed_goto_loop(recording):
    assert_recording_chains(recording, recording.job.chains)


LONGJMP_CHAINS = [
    f"spin call_setjmp {MAIN_CHAIN}",
    f"call_longjmp call_with_locals call_setjmp {MAIN_CHAIN}",
    f"call_setjmp {MAIN_CHAIN}",
]


@use_recording(create_scenario("longjmp", GCC_THUMB, ["longjmp.c"], LONGJMP_CHAINS, period=2003))
def test_chains_are_correct_across_longjmp(recording):
    assert_recording_chains(recording, recording.job.chains)


COROUTINE_CHAINS = ["spin run_coroutine", f"spin run_scheduler {MAIN_CHAIN}"]


@use_recording(
    create_scenario(
        "coroutine",
        GCC_THUMB,
        ["coroutine.c"],
        COROUTINE_CHAINS,
        callbacks="run_coroutine",
        period=2003,
    )
)
def test_coroutine_chain_ends_at_its_entry_function(recording):
    assert_recording_chains(recording, recording.job.chains)


@use_recording(create_scenario("deep", GCC_THUMB, ["deep_stack.c"], []))
def test_chains_are_truncated_only_beyond_the_depth_and_dump_limits(recording):
    if recording.setup == WALKER:
        chains_over_limit = ["spin recurse{126}", f"spin use_frame_over_64k {MAIN_CHAIN}"]
    else:
        chains_over_limit = [f"spin recurse{{200}} {MAIN_CHAIN}", "spin use_frame_over_64k"]
    chains = [f"spin recurse{{122}} {MAIN_CHAIN}", *chains_over_limit]
    assert_recording_chains(recording, chains)
