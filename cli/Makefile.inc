bin_PROGRAMS += orograph
orograph_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir) $(CORE_DEFINES) $(JANSSON_CFLAGS) -DFLOAT_CFLAGS='"$(FLOAT_CFLAGS)"'
orograph_LDADD = $(program_parts) core/libcore.la $(JANSSON_LIBS)
orograph_LDFLAGS = $(program_flags)
orograph_SOURCES = \
	cli/check.c \
	cli/child.c \
	cli/commands.c \
	cli/console.c \
	cli/depfile.c \
	cli/describe.c \
	cli/edit.c \
	cli/escape.c \
	cli/folders.c \
	cli/jobserver.c \
	cli/json.c \
	cli/library_json.c \
	cli/main.c \
	cli/manual.c \
	cli/nodes.c \
	cli/options.c \
	cli/pin.c \
	cli/plan.c \
	cli/records.c \
	cli/run.c \
	cli/schema.c \
	cli/session.c \
	cli/watch.c \
	cli/workspace.c \
	cli/check_plugin/check.c \
	cli/check_plugin/fence.c \
	cli/check_plugin/guard.c \
	cli/check_plugin/tables.c \
	cli/check_plugin/trial.c \
	cli/check_plugin/windows.c \
	cli/new/new.c \
	cli/report/cards.c \
	cli/report/pictures.c \
	cli/report/report.c

# Text that the program prints is kept in its own language, and becomes a C string here.
embedded = cli/completion.bash.inc cli/schema.xsd.inc cli/slurm.sh.inc \
	cli/new/example.xml.in.inc cli/new/makefile.in.inc cli/new/node.c.in.inc cli/new/rules.xml.in.inc \
	cli/report/head.html.inc
$(embedded): %.inc: $(srcdir)/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $< >$@
$(orograph_OBJECTS): | $(embedded)
CLEANFILES += $(embedded)

if !CROSS
man1_MANS = orograph.1
completiondir = $(datadir)/bash-completion/completions
completion_DATA = completions/orograph
orograph.1: plugins/index.stamp
	$(AM_V_GEN)./orograph manual man >$@.new && mv $@.new $@
completions/orograph: plugins/index.stamp
	$(AM_V_GEN)$(MKDIR_P) completions && ./orograph manual bash >$@.new && mv $@.new $@
CLEANFILES += orograph.1 completions/orograph
endif
