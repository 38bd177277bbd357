# Redraws docs/images. `make pictures PICTURES="canyon dunes"` redraws only those graphs' pictures.
.PHONY: pictures
pictures: all
	PYTHON="$(PYTHON)" OROGRAPH="$(abs_builddir)/orograph" $(srcdir)/docs/figures/rebuild $(PICTURES)

# The tests fail while docs/nodes.md differs from the plugins' tables.
.PHONY: reference
reference: all
	./orograph manual markdown >$(srcdir)/docs/nodes.md
