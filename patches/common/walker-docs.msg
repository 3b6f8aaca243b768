Documentation: arm: Describe the user stack unwinder

Document why the unwinder analyses code, the guarantees and limits of
its call chains, the requirements on JIT compilers, and how the kernel
is protected from the profiled process.
---
Documentation/arch/arm/user_unwind.rst
