# SPDX-License-Identifier: GPL-2.0
"""Record other languages and JIT runtimes in the guest, and print the table of docs/runtimes.md."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from accuracy_metrics import Rows, format_failures, print_tables
from recorder import record_jobs
from runtime_oracle import RuntimeOracle
from runtime_workloads import JOBS, SETUPS


def main() -> None:
    names = [job.name for job in JOBS.values()]
    parser = argparse.ArgumentParser(prog="tests/guest/run-runtimes", description=__doc__)
    parser.add_argument("--program", nargs="+", choices=names, default=names)
    parser.add_argument("--path", nargs="+", choices=SETUPS, default=list(SETUPS))
    parser.add_argument(
        "--failures", action="store_true", help="list the truncated and incorrect call chains"
    )
    arguments = parser.parse_args()

    jobs = {title: job for title, job in JOBS.items() if job.name in arguments.program}
    rows: Rows = defaultdict(dict)
    with tempfile.TemporaryDirectory() as directory:
        requests = [(job, SETUPS[path]) for job in jobs.values() for path in arguments.path]
        recordings = record_jobs(requests, Path(directory))
        for title, job in jobs.items():
            for path in arguments.path:
                recording = recordings.pop((job, SETUPS[path]))
                oracle = RuntimeOracle(recording)
                rows[title][path] = oracle.compute_metrics(recording.samples)
                if arguments.failures:
                    print(f"{title}, {path}:\n{format_failures(oracle, recording.samples)}")
    print_tables(rows)


if __name__ == "__main__":
    main()
