# SPDX-License-Identifier: GPL-2.0
"""The guest jobs of reading.py."""

from dataclasses import dataclass, replace
from functools import cached_property

from counting import PERF_STAT
from programs import GCC, GXX, Program
from recorder import BACKEND, Job

# Two guests share the work.
READER = replace(BACKEND, name="reader", root="bench-root")
RECORDER = replace(READER, name="recorder")
UNWIND_STYLES = ("ehabi", "libdw")
SCRIPT = "script -F tid,ip --no-inline"
INJECT = "inject --convert-callchain -o {output}"
TOOLS = {"report": "report --stdio --no-inline", "inject": INJECT}

_MAP = Program("map", f"{GXX} -mthumb -O0 -g", ["map_insert.cpp"])
_RECURSION = Program("recursion", f"{GCC} -O2 -g -DDEPTH=100", ["recursion.c"])
_CLANG = "clang-14 -O2 -S map_insert.cpp -o /dev/null"
_UNTHROTTLE = """echo 1000000 >/proc/sys/kernel/perf_event_max_sample_rate
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
"""


def _make_record_job(name: str, command: str, period: int, dump_size: int, **job_options) -> Job:
    """`{record}` in the command samples user space once per `period` instructions."""
    record = (
        f"record -q --no-buildid -r 1 -m 64M -e cycles:u -c {period} --call-graph dwarf,{dump_size}"
    )
    return Job(name, _UNTHROTTLE + command.format(record=record) + " >/dev/null", **job_options)


def _format_start_script(program: Program) -> str:
    """Start `program` and wait until it is loaded: the guest's clock jumps during file I/O."""
    return f"""./{program.name} & trap "kill -KILL $!" EXIT
until (($(cut -d' ' -f14 /proc/$!/stat) > 2)); do sleep 0.01; done
"""


def _attach_to(program: Program, seconds: float) -> dict:
    command = f"{_format_start_script(program)}{{record}} -p $! sleep {seconds}"
    return {"command": command, "programs": [program]}


def _launch_command(command: str, *files: str) -> dict:
    return {"command": "{record} " + command, "files": files}


@dataclass
class Case:
    """A program recorded at two periods, because the host reads far faster than the guest."""

    name: str
    job_options: dict
    guest_period: int
    host_period: int
    dump_size: int = 8192
    other_tools: bool = False

    def _make_job(self, machine: str, period: int) -> Job:
        return _make_record_job(
            f"{self.name}_{machine}", period=period, dump_size=self.dump_size, **self.job_options
        )

    @cached_property
    def host_job(self) -> Job:
        return self._make_job("host", self.host_period)

    @cached_property
    def guest_job(self) -> Job:
        """The conversion also fills the page cache for the commands that are counted."""
        job = self._make_job("guest", self.guest_period)
        tools = [SCRIPT, *(TOOLS.values() if self.other_tools else ())]
        read_commands = [
            f"{tool} -i /tmp/data --unwind-style {s}" for tool in tools for s in UNWIND_STYLES
        ]
        lines = [
            f"({job.command})",
            'mv "$job.data" /tmp/data',
            f"perf {INJECT.format(output='/tmp/unwound')} -i /tmp/data",
            *(f'./time_unwinding /tmp/data {s} >"$job.{s}"' for s in UNWIND_STYLES),
            *(
                f"{PERF_STAT} perf {read.format(output='/tmp/out')} >/dev/null; rm -f /tmp/out"
                for read in [f"{SCRIPT} -i /tmp/unwound", *read_commands]
            ),
            "rm /tmp/data /tmp/unwound",
        ]
        return replace(job, command="\n".join(lines))


_SHORT_PROCESSES = "-a bash -c 'for ((i = 0; i < 60; i++)); do ls -l /; done'"
_PYTHON = _launch_command("python3 text_processing.py 4", "text_processing.py")
_IMAGE = "gm convert -size 200x200 plasma:red-blue -rotate 30 -colors 64 png:-"

CASES = {
    "`std::map`, short": Case("map_short", _attach_to(_MAP, 0.012), 20011, 20011),
    "`std::map`, long": Case("map", _attach_to(_MAP, 0.4), 30011, 1009, other_tools=True),
    "recursion, 100 deep": Case("deep", _attach_to(_RECURSION, 0.2), 400009, 20011),
    "python3": Case("python3", _PYTHON, 200003, 20011, dump_size=16384),
    "clang": Case(
        "clang", _launch_command(_CLANG, "map_insert.cpp"), 500009, 50021, dump_size=32768
    ),
    "60 processes": Case("many", _launch_command(_SHORT_PROCESSES), 100003, 10007),
    # The holdout set: these were not profiled during development.
    "objdump": Case("objdump", _launch_command("objdump -d /bin/dash"), 100003, 10007),
    "GraphicsMagick": Case("gm", _launch_command(_IMAGE), 100003, 10007, dump_size=32768),
}

# Of all the programs, clang makes the backend cache the most rules.
GROWTH_JOB = _make_record_job(
    "growth", period=673, dump_size=512, **_launch_command(_CLANG, "map_insert.cpp")
)
STARTUP_JOB = _make_record_job(
    "start_up", period=60000011, dump_size=32768, **_launch_command(_CLANG, "map_insert.cpp")
)


def _make_top_job(style: str) -> Job:
    """Run `perf top` until its third refresh, which is after two seconds."""
    return Job(
        f"top_{style}",
        f"""{_format_start_script(_MAP)}printf '[unwind]\\nstyle = {style}\\n' >/tmp/config
{{ until (($(grep -c PerfTop "$job.out") >= 3)); do sleep 0.05; done; echo q; }} |
    PERF_CONFIG=/tmp/config stdbuf -oL {PERF_STAT} perf top --stdio -d 1 -E 1 -m 32M -p $! \\
    -e cycles:u -c 500009 --call-graph dwarf --proc-map-timeout 100000""",
        [_MAP],
    )


TOP_JOBS = [_make_top_job(style) for style in UNWIND_STYLES]
