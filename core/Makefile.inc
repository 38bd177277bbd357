pkginclude_HEADERS = core/include/orograph/plugin.h
