# Where a library is missing, its formats are still known by name, so that they get a clear message.
ifneq ($(have_GDAL),yes)
$(call module,without-gdal,absent/gdal.c)
endif
ifneq ($(have_EXR),yes)
$(call module,without-exr,absent/exr.c)
endif
