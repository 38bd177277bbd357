# Each unit test is a program.
UNIT_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core $(CUNIT_CFLAGS)
UNIT_LIBS = core/libcore.la $(CUNIT_LIBS)
TESTS = $(check_PROGRAMS)

PYTHON_RUNNER = OROGRAPH='$(abs_builddir)/orograph' PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

check-local: all
	$(PYTHON_RUNNER) -m pytest -q -rs -p no:cacheprovider $(PYTEST_FLAGS) $(srcdir)/tests/cli

.PHONY: bench
bench: all
	$(PYTHON_RUNNER) $(srcdir)/tests/bench/run.py $(BENCH)

check_PROGRAMS += tests/unit/buckets
tests_unit_buckets_SOURCES = tests/unit/buckets.c plugins/kit/buckets.c
tests_unit_buckets_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_buckets_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/core
tests_unit_core_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_core_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/decimal
tests_unit_decimal_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_decimal_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/formula
tests_unit_formula_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_formula_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/library
tests_unit_library_SOURCES = tests/unit/library.c tests/unit/fixture.c
tests_unit_library_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_library_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/unwinding
tests_unit_unwinding_SOURCES = tests/unit/unwinding.c tests/unit/saboteur.c tests/unit/fixture.c
tests_unit_unwinding_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_unwinding_LDADD = $(UNIT_LIBS)

check_PROGRAMS += tests/unit/math
tests_unit_math_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_math_LDADD = $(UNIT_LIBS)

# Apart from check, since it needs root.
.PHONY: check-slurm
check-slurm: all
	$(srcdir)/tests/slurm/run '$(abs_builddir)/orograph'

# It builds for itself, in build-fuzz at the top of the source.
.PHONY: fuzz
fuzz:
	$(srcdir)/tests/fuzz/run 300

# clang-tidy on every C file, one a job. Other systems' headers are not here.
# The cap on paths keeps it to minutes.
tidied = $(shell cd $(srcdir) && find cli core editor plugins examples tests -name windows -prune -o -name darwin.c -o -name emscripten.c -o -name node_modules -prune -o \( -name '*.c' -o -name '*.cpp' \) -print)
.PHONY: tidy
tidy: $(embedded) core/build_id.h
	@$(MAKE) $(tidied:=.tidy)
%.tidy:
	@clang-tidy --quiet $(srcdir)/$* -- $(if $(filter %.cpp,$*),-std=c++20,-std=c11) $(DEFS) -I. -I$(srcdir) -I$(srcdir)/editor $(AM_CPPFLAGS) $(CORE_DEFINES) \
		-Xclang -analyzer-config -Xclang max-nodes=50000 -DFLOAT_CFLAGS='""' $(MODULE_CFLAGS) 2>/dev/null
