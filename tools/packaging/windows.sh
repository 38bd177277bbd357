# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that read this one
# Where the Windows build's parts are, and how it is compiled and run.
# shellcheck source=tools/packaging/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

host=x86_64-w64-mingw32
conda=$cache/windows/conda/Library
built=$cache/windows/built

# Debian's MinGW links the old msvcrt.dll, which has no locale for a thread. These flags take the
# Universal C Runtime instead, with MinGW's printf, which rounds ties as the other systems do.
ucrt_flags() {
    $host-gcc-posix -dumpspecs | sed 's/-lmsvcrt/-lucrt/g' >"$built/ucrt.specs"
    echo "-specs=$built/ucrt.specs -D_UCRT -D__USE_MINGW_ANSI_STDIO=1"
}

export WINEPREFIX=$cache/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=" LC_ALL=C.UTF-8

compile_for_windows() {
    "$top/tools/packaging/windows-libraries"
    compile "$top/build-windows" --host=$host --prefix=/usr CC="$host-gcc-posix $(ucrt_flags)" CFLAGS=-O3 \
        CPPFLAGS="-isystem $conda/include" LDFLAGS="-L$built/lib -L$conda/lib" \
        PKG_CONFIG_LIBDIR="$built/lib/pkgconfig:$conda/lib/pkgconfig" lt_cv_deplibs_check_method=pass_all
}

# Its server stays for five minutes after the last program, which makes each start quick.
start_wine() {
    "$top/tools/install-packages" wine wine64
    mkdir -p "$WINEPREFIX"
    wineserver -p300 2>/dev/null || true # it may be running
    # Its services keep what they inherit open, so they must not start under a program whose output is read.
    quietly "$cache/windows/wine.log" wineboot </dev/null
}
