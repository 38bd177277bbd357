#ifndef COMMON_LOOPS_H
#define COMMON_LOOPS_H

/* Precedes a loop whose rows do not overlap, where they are too many for gcc to check. */
#if defined __GNUC__ && !defined __clang__
#define INDEPENDENT _Pragma("GCC ivdep")
#else
#define INDEPENDENT
#endif

#endif
