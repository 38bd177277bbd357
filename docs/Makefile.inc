# Redraws docs/images. `make pictures PICTURES="canyon dunes"` redraws only those graphs' pictures.
.PHONY: pictures
pictures: all
	PYTHON="$(PYTHON)" OROGRAPH="$(abs_builddir)/orograph" $(srcdir)/docs/figures/rebuild $(PICTURES)
