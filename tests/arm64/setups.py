# SPDX-License-Identifier: GPL-2.0
"""Recording setups for the arm64 kernel. The suffixes 32 and 64 give the word size of perf."""

from dataclasses import replace

from recorder import BACKEND, LIVE, WALKER

WALKER_32 = replace(WALKER, name="arm64-walker", kernel="kernel-arm64")
BACKEND_32 = replace(BACKEND, name="arm64-backend", kernel="kernel-arm64")
WALKER_64 = replace(WALKER_32, name="arm64-walker-perf64", perf="perf-arm64")
BACKEND_64 = replace(BACKEND_32, name="arm64-backend-perf64", perf="perf-arm64")
LIVE_32 = replace(LIVE, name="arm64-live", kernel="kernel-arm64")
LIVE_64 = replace(LIVE_32, name="arm64-live-perf64", perf="perf-arm64")
WALKER_NMI = replace(
    WALKER_32, name="arm64-walker-nmi", kernel_cmdline="irqchip.gicv3_pseudo_nmi=1"
)
