formula_sources = plugins/common/formula.c plugins/common/spelling.c

if HAVE_CUNIT
check_PROGRAMS += tests/unit/formula
tests_unit_formula_SOURCES = tests/unit/formula.c $(formula_sources)
tests_unit_formula_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_formula_LDADD = $(UNIT_LIBS)
endif
