lib/arm32_unwind: Add KUnit tests for the walker

Unwind stacks in real user mappings, and replace the code by each method
that must invalidate its rules. Run the tests with:

  tools/testing/kunit/kunit.py run --arch=arm \
      --cross_compile=arm-linux-gnueabihf- \
      --kunitconfig=lib/arm32_unwind/walker
---
lib/arm32_unwind/walker/tests
lib/arm32_unwind/walker/.kunitconfig
:!lib/arm32_unwind/walker/tests/Makefile
