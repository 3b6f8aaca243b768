lib/arm32_unwind: Add the interface and its checked reads

Most armhf programs contain no description of their frames. They are built
without frame pointers, and even with one, GCC's Thumb code points r7 at
the bottom of the locals, so there is no frame chain to follow. C code
gets no unwind tables: .ARM.exidx describes 22% of Debian 12's libc, and
none of its libm, zlib, sqlite or python. Only the machine code shows
where the return address is.

Start a library that reduces the code at an address to a 16-byte rule for
the caller's sp, pc, r7 and r11, and that applies such rules. It does not
allocate, recurse or lock, so that the kernel and perf can build the same
files.

The program is untrusted. The library reads it only through windows:
buffers that the library's user fills, with a bounds check on every read.
---
include/linux/arm32_unwind.h
lib/arm32_unwind/window.[ch]
lib/arm32_unwind/regs.h
lib/arm32_unwind/signal_frame.h
