# SPDX-License-Identifier: GPL-2.0
"""Workload for python3: its main loop, calls, dictionaries, regular expressions and JSON.

The argument is the iteration count.
"""

import json
import math
import re
import sys
from collections import Counter


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


for _ in range(int(sys.argv[1])):
    records = [{"name": f"item {n * 7919 % 1009:x}", "size": math.sqrt(n)} for n in range(1500)]
    text = json.dumps(sorted(records, key=lambda record: record["name"]))
    words = Counter(re.findall(r"[a-z]+\s\w+", text))
    print(len(json.loads(text)), words.most_common(1), fibonacci(20), len(str(7**4000)))
