# The noise family.

check_PROGRAMS += tests/unit/math
tests_unit_math_SOURCES = tests/unit/math.c
tests_unit_math_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_math_LDADD = $(UNIT_LIBS)
