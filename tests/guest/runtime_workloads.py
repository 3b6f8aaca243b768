# SPDX-License-Identifier: GPL-2.0
"""Jobs that run other languages, JIT compilers and assembly, with their known chains."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from languages import GOROUTINES, OCAML_COLLECTIONS, JavaClass
from programs import GCC, Program
from project import build_target
from recorder import BACKEND, LIVE, WALKER, Job

SETUPS = {
    setup.name: replace(setup, name=f"runtimes-{setup.name}", root="runtimes-root")
    for setup in (WALKER, replace(BACKEND, call_graph="--call-graph dwarf,65528"), LIVE)
}

# Receives a chain's labels, innermost first, and returns whether the program can produce them.
ChainCheck = Callable[[Sequence[str]], bool]


@dataclass(frozen=True, eq=False)
class RuntimeJob(Job):
    """`min_complete` is the target for the walker, and for perf if it has all the code."""

    min_complete: float = 0
    is_possible: ChainCheck = lambda labels: True
    generates_code: bool = False


def has_no_gap(callers: Sequence[str], labels: Sequence[str]) -> bool:
    """Each function of `callers` is called only by the next, ignoring all other frames."""
    known = [label for label in labels if label in callers]
    start = callers.index(known[0]) if known else 0
    return known == list(callers[start : start + len(known)])


def has_direct_callers(callers: Sequence[str], labels: Sequence[str]) -> bool:
    """Each function of `callers` is called only by the next, directly."""
    pairs = dict(zip(callers, callers[1:], strict=False))
    return all(
        pairs.get(callee, caller) == caller
        for callee, caller in zip(labels, labels[1:], strict=False)
    )


JAVA_DEPTHS = {"main": 1, "outer": 2, "countWords": 2, "middle": 3, "inner": 4, "spin": 5}


def has_java_depths(labels: Sequence[str]) -> bool:
    """Interpreted methods have no names, so count the frames from each method to the call stub."""
    if "StubRoutines" not in labels:
        return has_no_gap(("spin", "inner", "middle", "outer"), labels)
    end = len(labels) - 1 - labels[::-1].index("StubRoutines")
    depths = ((label, end - index) for index, label in enumerate(labels))
    return all(JAVA_DEPTHS.get(label, depth) == depth for label, depth in depths)


def has_lua_callers(labels: Sequence[str]) -> bool:
    """A trace runs in the interpreter's frame, so the caller of both is lua_pcall()."""
    expected = ["libluajit-5", "run_script", "main"]
    for index, label in enumerate(labels):
        callers = labels[index + 1 :]
        if label == "spin_briefly":
            return callers[:4] == ["libluajit-5", *expected][: len(callers)]
        if label == "generated":
            return callers[:3] == expected[: len(callers)]
    return True


@dataclass(frozen=True)
class LuaHost(Program):
    def build(self, directory):
        root = build_target("runtimes-root")
        library = root / "usr/lib/arm-linux-gnueabihf/libluajit-5.1.so"
        compiler = f"{self.compiler} -idirafter {root}/usr/include"
        link = f"{library} -Wl,--allow-shlib-undefined"
        Program(self.name, compiler, self.sources, link).build(directory)


_LUA_HOST = LuaHost(
    "embedded_lua", f"{GCC} -O2 -fno-optimize-sibling-calls", ["embedded_lua.c"],
    callbacks="spin_briefly",
)
_PROFILE = "record $long_run_options"
_SAVE_MAP = "mv /tmp/perf-*.map $job.map"
_JDK = "/usr/lib/jvm/java-21-openjdk-armhf"
_NODE = "node --no-turbo-inlining --no-flush-bytecode --interpreted-frames-native-stack"
_JAVA_OPTIONS = (
    "-Xmx64m -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:-MethodFlushing"
    " -XX:CompileCommand=quiet '-XX:CompileCommand=dontinline,CallLevels::*'"
)
_JS_CALLERS = partial(has_no_gap, ("spin", "inner", "middle", "outer"))
_GO_CALLERS = ("spin", "inner", "outer", "useLargeFrame", "runWorker")
_OCAML_CALLERS = ("call_c", "inner", "outer", "entry")

JOBS = {
    "Go: goroutines, GC and cgo": RuntimeJob(
        "goroutines",
        f"{_PROFILE} ./goroutines 3000",
        [GOROUTINES],
        min_complete=0.99,
        is_possible=partial(has_direct_callers, [f"main.{name}" for name in _GO_CALLERS]),
    ),
    "Go: shfmt": RuntimeJob(
        "shfmt",
        'text=$(</init); for i in {1..1500}; do echo "$text"; done >/tmp/input\n'
        f"{_PROFILE} shfmt -ln bash /tmp/input >/dev/null",
        min_complete=0.99,
    ),
    "OCaml": RuntimeJob(
        "collections",
        f"{_PROFILE} ./collections 3000",
        [OCAML_COLLECTIONS],
        min_complete=0.99,
        is_possible=partial(has_direct_callers, [f"Collections.{name}" for name in _OCAML_CALLERS]),
    ),
    "x264": RuntimeJob(
        "x264",
        f"head -c 1200000 {_JDK}/lib/modules >/tmp/input\n"
        f"{_PROFILE} x264 --quiet --no-progress --threads 1 --preset faster --demuxer raw"
        " --input-res 176x144 -o /dev/null /tmp/input",
        min_complete=0.999,
    ),
    "OpenSSL: AES-GCM": RuntimeJob(
        "aes_gcm",
        f"{_PROFILE} openssl speed -seconds 2 -bytes 4096 -evp aes-128-gcm",
        min_complete=0.999,
    ),
    "Node.js": RuntimeJob(
        "node",
        f"{_PROFILE} {_NODE} --perf-basic-prof --logfile=/tmp/log call_levels.js 1500\n{_SAVE_MAP}",
        files=["call_levels.js"],
        min_complete=0.95,
        is_possible=_JS_CALLERS,
        generates_code=True,
    ),
    "LuaJIT": RuntimeJob(
        "luajit_on",
        f"{_PROFILE} ./embedded_lua 120000 on",
        [_LUA_HOST],
        min_complete=0.90,
        is_possible=has_lua_callers,
        generates_code=True,
    ),
    "LuaJIT, interpreter only": RuntimeJob(
        "luajit_off",
        f"{_PROFILE} ./embedded_lua 100000 off",
        [_LUA_HOST],
        min_complete=0.90,
        is_possible=has_lua_callers,
    ),
    "OpenJDK 21": RuntimeJob(
        "java",
        f"{_PROFILE} {_JDK}/bin/java {_JAVA_OPTIONS} -cp . CallLevels 3000\n{_SAVE_MAP}",
        [JavaClass("CallLevels.class", "", ["CallLevels.java"])],
        min_complete=0.90,
        is_possible=has_java_depths,
        generates_code=True,
    ),
}

# perf inject makes files for its own architecture, so it runs in the guest.
NODE_JITDUMP = RuntimeJob(
    "node_jitdump",
    f"""{_PROFILE} -k 1 {_NODE} --perf-prof --logfile=/tmp/log call_levels.js 1500
mv $job.data $job.raw
perf --buildid-dir /tmp/build-ids inject --jit -i $job.raw -o $job.data""",
    files=["call_levels.js"],
    min_complete=0.95,
    is_possible=_JS_CALLERS,
)
