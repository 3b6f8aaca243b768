/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WORKLOAD_H
#define WORKLOAD_H

/* As in the kernel, whose headers these programs cannot use. */
#define ATTRIBUTE(...)		__attribute__((__VA_ARGS__))
#define __aligned(bytes)	ATTRIBUTE(aligned(bytes))
#define __noreturn		ATTRIBUTE(noreturn)
#define __section(name)		ATTRIBUTE(section(name))

/*
 * A function that keeps its name and its frame. Weak linkage stops GCC and
 * clang alike from cloning it or optimising its callers based on its body.
 */
#define KEEP_FRAME ATTRIBUTE(noinline, weak)

/* Makes the compiler keep an object that nothing reads. */
#define ESCAPE(pointer) ({ asm volatile("" : : "r"(pointer) : "memory"); })

#ifdef __cplusplus
extern "C"
#endif
void spin(void);

/* A link of a call chain and its callee, both named on the compiler's command line. */
void LINK_NAME(void);
void CALLEE(void);

/* split.S */
void split(int take_cold_path);

/* signal_support.S */
void arm_restorer(void);
void arm_rt_restorer(void);
void thumb_restorer(void);
void thumb_rt_restorer(void);
int load_word(const int *address);

#endif /* WORKLOAD_H */
