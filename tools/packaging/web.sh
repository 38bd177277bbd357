# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that read this one
# The tool chain for WebAssembly, and the engine's build.
# shellcheck source=tools/packaging/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

emscripten=$cache/web/emscripten
web_build=$top/build-web
web_libraries=(libxml2 libpng1.6 zlib jansson xxhash)

# Emscripten's package brings a Binaryen that is older than its link needs.
export EM_BINARYEN_ROOT=$cache/web/binaryen

fetch_for_web() {
    local name
    "$top/tools/install-packages" dpkg-dev make libjansson-dev libdragonbox-dev
    conda_packages "$emscripten" linux-64 emscripten=4.0.9
    conda_packages "$EM_BINARYEN_ROOT" linux-64 binaryen=121
    for name in "${web_libraries[@]}"; do
        quietly "$cache/web/$name.log" debian_source "$name"
    done
}

compile_for_web() {
    fetch_for_web
    echo "Building in ${web_build#"$top"/}"
    PATH=$emscripten/bin:$PATH quietly "$web_build/make.log" make -C "$web_build" -f "$top/bindings/javascript/engine/engine.mk" \
        -j"$jobs" srcdir="$top" sources="$cache/sources" VERSION="$version"
}
