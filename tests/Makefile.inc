# Each unit test is a program, added to check_PROGRAMS by the folder whose code it tests.
UNIT_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/core $(CUNIT_CFLAGS)
UNIT_LIBS = $(CUNIT_LIBS) -lm
TESTS = $(check_PROGRAMS)

RUN_PYTHON = OROGRAPH='$(abs_builddir)/orograph' PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

check-local: all
	$(RUN_PYTHON) -m pytest -q -rs -p no:cacheprovider $(PYTEST_FLAGS) $(srcdir)/tests/cli

.PHONY: bench
bench: all
	$(RUN_PYTHON) $(srcdir)/tests/bench/run.py $(BENCH)
