# SPDX-License-Identifier: GPL-2.0
"""Jobs that run Debian's programs. Each is sampled from its exec to its exit."""

from collections.abc import Sequence
from dataclasses import dataclass

from programs import GCC, Program
from recorder import Job

SIZE_PER_SECOND = 2


@dataclass(frozen=True)
class Workload:
    """In `command`, `profile` records a program and `$size` is the amount of work."""

    name: str
    command: str
    files: Sequence[str] = ()
    programs: Sequence[Program] = ()

    def create_job(self, size: int) -> Job:
        """Each unit of `size` takes about 1 / SIZE_PER_SECOND seconds of guest time."""
        command = f"size={size}\n{_SHELL_FUNCTIONS}\n{self.command}"
        return Job(f"{self.name}_{size}", command, self.programs, self.files)


_SHELL_FUNCTIONS = r"""
profile() { record $long_run_options -- "$@"; }
repeat() { for ((i = 0; i < $1; i++)); do "${@:2}"; done; }
# create_input BYTES: writes BYTES * $size bytes to /tmp/input.
create_input() {
    while cat /usr/bin/{python3,perl,rg} /usr/lib/*/lib{crypto.so.3,c.a}; do :; done |
        head -c $(($1 * size)) >/tmp/input
}
"""

_CLIENT = Program("requests", f"{GCC} -O2", ["socket_client.c"])


def _create_server_workload(
    name: str,
    options: str,
    client_arguments: str,
    reply: str,
    files: Sequence[str] = (),
    stop_signal: str = "TERM",
    exit_status: int = 0,
) -> Workload:
    """Return a workload that samples the server `name`, but not its client, which expects `reply`.

    The server runs as uid 1: as root it would look up a user, and the guest has no user database.
    """
    command = f"""
        (
            # A worker may exit before killall signals it.
            trap 'busybox killall -q -{stop_signal} {name} || true' EXIT
            until [[ -S /tmp/{name}.socket ]]; do sleep 0.1; done
            ./requests /tmp/{name}.socket {client_arguments} | grep -ac '{reply}'
        ) &
        profile chroot --userspec=1:1 / {name} {options} || (($? == {exit_status}))
        wait $!
        rm -f /tmp/{name}.*"""
    return Workload(name, command, files, [_CLIENT])


_HTTP_REQUESTS = "".join(
    rf"GET {page} HTTP/1.1\r\nHost: guest\r\n{header}\r\n\r\n"
    for page, header in (
        *[("/header/err", "Accept: */*"), ("/missing/", "Accept: */*")] * 4,
        ("/net/", "Accept: text/html"),
        ("/header/alloca", "Accept-Encoding: gzip"),
        ("/header/stdio", "Connection: close"),
    )
)
_MEMCACHED_REQUESTS = "".join(
    rf"set key{n} 0 0 2\r\n{n}\r\nincr key{n} 7\r\nget key{n} key10 none\r\n" for n in range(10, 30)
)
_SHELL_LOOP = """
    f() { if (($1 < 2)); then ((sum += $1)); return; fi; f $(($1 - 1)); f $(($1 - 2)); }
    for ((round = 0; round < $0; round++)); do
        f 11
        for name in /usr/bin/*; do [[ $name =~ s.*m$ ]] || printf -v "a[${#name}]" %q "${name^^}"
        done
    done"""
# Size 8 runs every algorithm for one second. rsa2048 takes twice as long.
_OPENSSL_SPEED = """
algorithms=(ecdhp256 sha1 rsa2048 sha256 sha512 aes-128-cbc ghash)
((size <= ${#algorithms[@]})) || cipher='-evp chacha20-poly1305'
profile openssl speed -seconds $(((size + 7) / 8)) -bytes 4096 $cipher \\
    "${algorithms[@]:0:size}" """

_WORKLOADS = (
    Workload("python3", "profile python3 text_processing.py $((5 * size))", ["text_processing.py"]),
    Workload("perl", "profile perl word_count.pl $((3 * size))", ["word_count.pl"]),
    Workload("lua", "profile lua5.4 tables.lua $((8 * size))", ["tables.lua"]),
    Workload("bash", f"profile bash -c '{_SHELL_LOOP}' $((14 * size))"),
    Workload(
        "sqlite3",
        'sed "s/n < [0-9]*/n < 5000/" database.sql >/tmp/input\n'
        'echo "DROP TABLE orders;" >>/tmp/input\n'
        "repeat $((2 * size)) cat /tmp/input | profile sqlite3",
        ["database.sql"],
    ),
    Workload("xz", "create_input 400000; profile xz -6 -T2 --block-size=2M </tmp/input >/dev/null"),
    Workload("zstd", "create_input 1000000; profile zstd -15 </tmp/input >/dev/null"),
    Workload("lame", "create_input 700000; profile lame --quiet -r /tmp/input /dev/null"),
    Workload(
        "cjpeg",
        "size=1 create_input $((1024 * 1024 * 3))\n"
        '{ echo "P6 1024 $((1024 * size)) 255"; repeat $size cat /tmp/input; } |\n'
        "    profile cjpeg -arithmetic -progressive >/dev/null",
    ),
    Workload(
        "vpxenc",
        "create_input $((176 * 144 * 3))\n"
        "profile vpxenc --quiet --codec=vp8 --passes=1 -w 176 -h 144 -o /dev/null /tmp/input",
    ),
    Workload("openssl", _OPENSSL_SPEED),
    Workload(
        "astyle",
        "repeat $((3 * size)) cat /usr/include/std{io,lib}.h /usr/include/unistd.h >/tmp/input\n"
        "profile astyle --style=linux --pad-oper </tmp/input >/dev/null",
    ),
    Workload(
        "ripgrep",
        r"profile rg -j2 --json -i '(\w+)_\w+\s*\(' --max-depth 1"
        " $(repeat $((5 * size)) echo /usr/include) >/dev/null",
    ),
    _create_server_workload(
        "memcached",
        "-s /tmp/memcached.socket",
        rf"$((500 * size)) $'{_MEMCACHED_REQUESTS}quit\r\n'",
        "STORED",
    ),
    _create_server_workload(
        "haproxy",
        "-f /work/haproxy.cfg",
        f"$((600 * size)) $'{_HTTP_REQUESTS}'",
        "200 OK",
        ["haproxy.cfg"],
        stop_signal="USR1",
    ),
    _create_server_workload(
        "uwsgi-core",
        "--ini /work/uwsgi.ini",
        r"$((6000 * size)) $'GET /header/err HTTP/1.0\r\nHost: guest\r\n\r\n'",
        "200 OK",
        ["uwsgi.ini"],
        exit_status=30,
    ),
    _create_server_workload(
        "nginx",
        "-e /dev/null -c /work/nginx.conf",
        f"$((300 * size)) $'{_HTTP_REQUESTS}'",
        "200 OK",
        ["nginx.conf"],
    ),
    Workload(
        "script",
        """profile dash -c 'for i in $(seq $0); do
        echo $(ls /usr/bin | sort -r | wc -l); done' $((30 * size))""",
    ),
)
WORKLOADS = {workload.name: workload for workload in _WORKLOADS}
SHORT_WORKLOADS = {workload.name: workload.create_job(1) for workload in _WORKLOADS}
