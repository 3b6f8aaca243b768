# SPDX-License-Identifier: GPL-2.0
"""Functions whose entries in .ARM.exidx the linker has merged into one."""

import re

from checks import assert_recording_chains
from fixtures import use_recording
from programs import CLANG, Unit
from project import CROSS, run
from scenarios import GCC_THUMB, MAIN_CHAIN, NO_TAIL_CALLS, create_scenario

GCC_WITH_TABLES = f"{GCC_THUMB} -funwind-tables"
UNITS = [
    "chain_main.c",
    Unit("chain_link.c", f"{GCC_WITH_TABLES} -DLINK_NAME=first -DCALLEE=second"),
    Unit("chain_link.c", f"{GCC_WITH_TABLES} -DLINK_NAME=second -DCALLEE=no_table"),
    Unit("chain_link.c", f"{GCC_THUMB} -O0 -DLINK_NAME=no_table -DCALLEE=third"),
    Unit("chain_link.c", f"{GCC_WITH_TABLES} -DLINK_NAME=third -DCALLEE=spin"),
]


def create_linker_scenario(linker, compiler):
    chains = [f"spin third no_table second first {MAIN_CHAIN}"]
    options = f"-fuse-ld={linker}"
    return create_scenario(
        f"merged_{linker}", f"{compiler} -DCALLEE=first", UNITS, chains, link=options
    )


@use_recording(
    create_linker_scenario("bfd", GCC_THUMB),
    create_linker_scenario("gold", GCC_THUMB),
    create_linker_scenario("lld-16", f"{CLANG} {NO_TAIL_CALLS}"),
)
def test_unwinds_functions_with_merged_entries(recording):
    listing = run(CROSS + "readelf", "--unwind", recording.program_directory / recording.job.name)
    entries = re.findall(r"^\w+ <(\w+)>", listing, re.MULTILINE)
    assert "first" in entries
    assert "second" not in entries
    assert_recording_chains(recording, recording.job.chains)
