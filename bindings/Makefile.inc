# The package is importable from python/ in the build folder, where it finds the library in .libs.
python_files = $(wildcard $(srcdir)/bindings/python/orograph/*.py) $(srcdir)/bindings/python/orograph/py.typed

.PHONY: python-package clean-python
python-package: $(python_files:$(srcdir)/bindings/%=%)
python/%: $(srcdir)/bindings/python/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@

clean-python:
	rm -rf python
