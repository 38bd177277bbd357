AC_PREREQ([2.69])
AC_INIT([orograph], [2.0.0])
AC_CONFIG_SRCDIR([core/include/orograph/plugin.h])
AC_CONFIG_AUX_DIR([autotools])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar serial-tests -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
dnl configure often removes core dumps, and would complain each time of our folder of that name.
rm() {
  if test "$[]1 $[]2" = "-f core"; then shift 2; command rm -f "$[]@"; else command rm "$[]@"; fi
}

AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static dlopen])
PKG_INSTALLDIR

AC_CHECK_DECL([__clang__], [is_clang=yes])
AS_CASE([$host_os], [mingw*], [system=windows], [darwin*], [system=darwin], [system=linux])
AM_CONDITIONAL([WINDOWS], [test $system = windows])
AM_CONDITIONAL([DARWIN], [test $system = darwin])
AS_IF([test $system = windows], [
  AC_CHECK_TOOL([WINDRES], [windres])
  AC_SUBST([MODULE_ENDING], [.dll])
  dnl MinGW's own printf rounds ties as the other systems do. Its isfinite draws a false warning.
  AC_SUBST([SYSTEM_CPPFLAGS], ["-D_FILE_OFFSET_BITS=64 -D__USE_MINGW_ANSI_STDIO=1 -Wno-float-conversion"])
  dnl gcc spills wide vectors to a stack that Windows aligns only to 16 bytes.
  test "$is_clang" = yes || unaligned=" -Wa,-muse-unaligned-vector-move"
], [
  AC_SEARCH_LIBS([dlopen], [dl])
  AC_SUBST([MODULE_ENDING], [.so])
])
dnl GNU's, which Homebrew names with a g.
AC_CHECK_PROGS([REALPATH], [grealpath realpath])

dnl With its header, since GNU's libiconv renames the functions, and may stand before the C library's.
AC_CACHE_CHECK([for the library with iconv], [oro_cv_iconv], [
  oro_cv_iconv=missing usual_LIBS=$LIBS
  for library in -lc -liconv; do
    LIBS="$library $usual_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <iconv.h>], [return !iconv_open("UTF-8", "UTF-16");])],
      [oro_cv_iconv=$library; break])
  done
  LIBS=$usual_LIBS])
AS_CASE([$oro_cv_iconv], [missing], [AC_MSG_ERROR([no iconv: install libiconv])], [-liconv], [LIBICONV=-liconv])
AC_SUBST([LIBICONV])

PKG_CHECK_MODULES([XML], [libxml-2.0])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([PNG], [libpng])
PKG_CHECK_MODULES([ZLIB], [zlib])

dnl Dragonbox is a header in C++, the same for any system. It has a folder of its own, and no .pc file.
AC_ARG_VAR([DRAGONBOX_CFLAGS], [the flag that finds dragonbox/dragonbox.h])
for folder in /usr/include /usr/local/include /opt/homebrew/include; do
  for folder in "$folder"/dragonbox-*; do
    test ! -d "$folder" || : "${DRAGONBOX_CFLAGS:=-isystem$folder}"
  done
done
AC_MSG_CHECKING([for Dragonbox])
AS_IF([echo '#include <dragonbox/dragonbox.h>' | $CC $CPPFLAGS $DRAGONBOX_CFLAGS -x c++ -std=c++17 -E - >/dev/null],
  [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([no Dragonbox, or $CC takes no C++: install libdragonbox-dev and g++])])

dnl ORO_OPTIONAL(NAME, pkg-config module, what is lost without it)
AC_DEFUN([ORO_OPTIONAL], [
  PKG_CHECK_MODULES([$1], [$2], [have_$1=yes], [have_$1=no; AC_MSG_WARN([no $2: $3])])
  AC_SUBST([have_$1])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$1" = yes])
])
ORO_OPTIONAL([ISAL], [libisal], [PNG files are written more slowly])
ORO_OPTIONAL([GDAL], [gdal >= 3.6], [GeoTIFF and other surveys cannot be read])
ORO_OPTIONAL([EXR], [OpenEXR >= 3.1], [EXR is left out])
dnl OpenEXR's C core alone: the C++ libraries beside it are slow to load.
for flag in $EXR_LIBS; do
  AS_CASE([$flag], [-L* | -lOpenEXRCore*], [EXR_CORE_LIBS="$EXR_CORE_LIBS $flag"])
done
AC_SUBST([EXR_CORE_LIBS])
ORO_OPTIONAL([CUNIT], [cunit], [the unit tests cannot run])

dnl The editor's page is bundled by Node, or comes bundled in a release. make downloads nothing.
ORO_OPTIONAL([MICROHTTPD], [libmicrohttpd >= 0.9.74], [the editor is left out])
AC_PATH_PROG([NODE], [node])
test -d "$srcdir/editor/web/node_modules/esbuild" || NODE=
have_editor=$have_MICROHTTPD
AS_IF([test -z "$NODE" && test ! -d "$srcdir/editor/bundle"], [have_editor=no
  AC_MSG_WARN([no Node, or "npm ci" has not run in editor/web: the editor is left out])])
AM_CONDITIONAL([EDITOR], [test "$have_editor" = yes])
AM_CONDITIONAL([HAVE_NODE], [test -n "$NODE"])

dnl These keep every compiler and CPU to the same rounding. Plugins get them from orograph.pc.
AC_SUBST([FLOAT_CFLAGS], ["-ffp-contract=off -fno-math-errno -fno-trapping-math"])
AC_SUBST([AVX2_CFLAGS], ["-mavx2$unaligned"])
AC_SUBST([AVX512_CFLAGS], ["-mavx512f -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512$unaligned"])
AC_ARG_ENABLE([variants],
  [AS_HELP_STRING([--disable-variants], [leave out the modules for AVX2 and AVX-512])])
AS_IF([test "$host_cpu" = x86_64 && test "$enable_variants" != no], [AC_SUBST([VARIANTS], ["avx2 avx512"])])
AC_SUBST([MODULE_LDFLAGS], [-shared])
AM_CONDITIONAL([CROSS], [test "$cross_compiling" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])
dnl In C an enum's constant is an int, and it is how we name a whole number.
AS_IF([test "$is_clang" = yes], [WERROR_CFLAGS="$WERROR_CFLAGS -Wno-enum-float-conversion"])

dnl The first Python on PATH is often a private one, without the system's packages.
AC_ARG_VAR([PYTHON], [the Python, with pytest and NumPy, that runs the tests])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin$PATH_SEPARATOR$PATH])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
