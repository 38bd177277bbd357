editor_web = $(srcdir)/editor/web
EXTRA_DIST += editor/server editor/web/src editor/web/test editor/web/static editor/web/bundle.mjs editor/web/site.mjs \
	editor/web/eslint.config.js editor/web/package.json editor/web/package-lock.json editor/web/tsconfig.json

if EDITOR
# Of the engine it sees only orograph.h, but it links the core itself, so that it can be moved.
bin_PROGRAMS += orograph-editor
orograph_editor_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir) -I$(srcdir)/core $(JANSSON_CFLAGS) $(MICROHTTPD_CFLAGS) $(XXHASH_CFLAGS)
orograph_editor_LDFLAGS = $(program_flags)
orograph_editor_LDADD = $(program_parts) core/libcore.la $(JANSSON_LIBS) $(MICROHTTPD_LIBS)
orograph_editor_SOURCES = \
	cli/describe.c \
	cli/json.c \
	cli/library_json.c \
	editor/server/calls.c \
	editor/server/catalog.c \
	editor/server/drafts.c \
	editor/server/expressions.c \
	editor/server/files.c \
	editor/server/geometry.c \
	editor/server/http.c \
	editor/server/imports.c \
	editor/server/lanes.c \
	editor/server/main.c \
	editor/server/outline.c \
	editor/server/ports.c \
	editor/server/reply.c

# The page is one folder: the bundle, the static files, and each gallery graph with its picture.
editor_pictures = $(wildcard $(patsubst $(srcdir)/graphs/%.xml,$(srcdir)/docs/images/%.jpg,$(wildcard $(srcdir)/graphs/*.xml)))
editor_copied = $(wildcard $(editor_web)/static/*) $(editor_pictures) \
	$(editor_pictures:$(srcdir)/docs/images/%.jpg=$(srcdir)/graphs/%.xml)
editor/page.stamp: $(editor_copied) $(wildcard $(editor_web)/src/*.* $(editor_web)/src/*/* $(editor_web)/src/*/*/* \
	$(srcdir)/bindings/javascript/src/*.ts $(editor_web)/*.json $(editor_web)/*.mjs)
	$(AM_V_GEN)$(MKDIR_P) editor/page && cp -f $(editor_copied) editor/page
if HAVE_NODE
	@$(NODE) $(editor_web)/bundle.mjs editor/page
else
	@cp -f $(srcdir)/editor/bundle/* editor/page
endif
	@touch $@
noinst_DATA = editor/page.stamp
CLEANFILES += editor/page.stamp editor/page/*

install-data-hook: editor/page.stamp
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)/editor'
	$(INSTALL_DATA) editor/page/* '$(DESTDIR)$(pkgdatadir)/editor'
uninstall-hook:
	rm -rf '$(DESTDIR)$(pkgdatadir)/editor'

dist-editor: editor/page.stamp
	$(MKDIR_P) '$(distdir)/editor/bundle'
	cp editor/page/editor.js editor/page/editor.css editor/page/licenses.txt '$(distdir)/editor/bundle'
else
dist-editor:
	@echo 'A release carries the editor, which this build left out.' >&2; false
endif
.PHONY: dist-editor
