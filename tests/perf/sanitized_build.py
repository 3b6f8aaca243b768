# SPDX-License-Identifier: GPL-2.0
"""Builds a program in this directory with some of the backend's sources, under ASan and UBSan."""

from backend import get_backend_options, list_backend_sources
from core import SANITIZE
from perf_jobs import TEST_DIRECTORY
from project import HOST_STANDARD, run


def build_with_backend(source, backend_sources, directory):
    sources = [TEST_DIRECTORY / source, *list_backend_sources(*backend_sources)]
    options = ["-O1", *SANITIZE, *get_backend_options()]
    program = directory / source.removesuffix(".c")
    run("gcc", HOST_STANDARD, *options, *sources, "-lelf", "-o", program)
    return program
