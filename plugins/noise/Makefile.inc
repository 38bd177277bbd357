# The noise family.
noise_sources = plugins/noise/module.c plugins/noise/octaves.c plugins/noise/panel.c \
	plugins/noise/perlin.c plugins/noise/sine_octaves.c plugins/noise/patches.c \
	plugins/noise/spectral.c plugins/noise/fourier.c plugins/noise/subdivide.c \
	plugins/noise/worley.c plugins/noise/gradient.c

plugin_LTLIBRARIES += plugins/noise.la
plugins_noise_la_SOURCES = $(noise_sources)
plugins_noise_la_LDFLAGS = $(AS_MODULE)

if X86_64
plugin_LTLIBRARIES += plugins/noise.avx2.la plugins/noise.avx512.la
plugins_noise_avx2_la_SOURCES = $(noise_sources)
plugins_noise_avx2_la_CFLAGS = $(FOR_AVX2)
plugins_noise_avx2_la_LDFLAGS = $(AS_MODULE)
plugins_noise_avx512_la_SOURCES = $(noise_sources)
plugins_noise_avx512_la_CFLAGS = $(FOR_AVX512)
plugins_noise_avx512_la_LDFLAGS = $(AS_MODULE)
endif

check_PROGRAMS += tests/unit/math
tests_unit_math_SOURCES = tests/unit/math.c
tests_unit_math_CPPFLAGS = $(UNIT_CPPFLAGS)
tests_unit_math_LDADD = $(UNIT_LIBS)
