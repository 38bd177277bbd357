# Each unit test is a program, added to check_PROGRAMS by the folder whose code it tests.
UNIT_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core $(CUNIT_CFLAGS)
UNIT_LIBS = $(CUNIT_LIBS) -lm
TESTS = $(check_PROGRAMS)

PYTHON_RUNNER = OROGRAPH='$(abs_builddir)/orograph' PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

check-local: all
	$(PYTHON_RUNNER) -m pytest -q -rs -p no:cacheprovider $(PYTEST_FLAGS) $(srcdir)/tests/cli

.PHONY: bench
bench: all
	$(PYTHON_RUNNER) $(srcdir)/tests/bench/run.py $(BENCH)

check_PROGRAMS += tests/unit/core
tests_unit_core_SOURCES = tests/unit/core.c
tests_unit_core_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_core_LDADD = $(CORE_LIBS) $(UNIT_LIBS)

# Apart from check, since it needs root.
.PHONY: check-slurm
check-slurm: all
	$(srcdir)/tests/slurm/run '$(abs_builddir)/orograph'

dist-hook:
	rm -rf '$(distdir)/tests/node_modules'
	find '$(distdir)' -name __pycache__ -o -name .deps -o -name .libs | xargs rm -rf
