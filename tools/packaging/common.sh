# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that read this one
# What the scripts for other systems and packages share.
set -euo pipefail
shopt -s inherit_errexit

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${OROGRAPH_PACKAGE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/orograph-packages}
jobs=${OROGRAPH_JOBS:-$(nproc)}
version=$(sed -n 's/^AC_INIT(\[orograph\], \[\(.*\)\])$/\1/p' "$top/configure.ac")

fail() {
    echo "$0: $*" >&2
    exit 1
}

# quietly LOG COMMAND...: shows the end of what it printed only if it fails.
quietly() {
    local log=$1 status
    mkdir -p "$(dirname "$log")"
    # Not as a condition, in which a function would go on after a failure.
    set +e
    (set -e && "${@:2}") >"$log" 2>&1
    status=$?
    set -e
    [ $status = 0 ] || { tail -n 40 "$log" >&2 && fail "$2 failed; see $log"; }
}

# They lie only in micromamba's own cache, which may be cleaned.
keep_licenses() {
    local record unpacked kept
    for record in "$1"/conda-meta/*.json; do
        unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)",/\1/p' "$record")
        kept=$1/licenses/$(basename "$record" .json)
        mkdir -p "$kept"
        [ ! -d "$unpacked/info/licenses" ] || cp -rL "$unpacked/info/licenses/." "$kept"
    done
}

# conda_packages FOLDER PLATFORM PACKAGE...: unpacks them from conda-forge, unless they are there.
conda_packages() {
    local folder=$1 stamp=$1/wanted
    [ "$(cat "$stamp" 2>/dev/null)" != "${*:2}" ] || return 0
    command -v micromamba >/dev/null ||
        fail "this needs micromamba on PATH, to fetch libraries from conda-forge: https://mamba.readthedocs.io"
    echo "Fetching for $2: ${*:3}"
    rm -rf "$folder"
    CONDA_OVERRIDE_WIN=10 CONDA_OVERRIDE_OSX=13.0 CONDA_OVERRIDE_GLIBC=2.28 quietly "$folder.log" \
        micromamba create -y -p "$folder" --platform "$2" --override-channels -c conda-forge "${@:3}"
    keep_licenses "$folder"
    echo "${*:2}" >"$stamp"
}

# debian_source NAME: unpacks a source package of this Debian release into $cache/sources/NAME.
# apt keeps a state of its own, so the system's stays as it is.
debian_source() {
    local state=$cache/apt folder=$cache/sources/$1
    [ ! -d "$folder" ] || return 0
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$state/lists/partial" "$cache/sources"
    # shellcheck disable=SC2016 # apt's own fields
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' 'Origin: Debian' |
        sort -u >"$state/sources.list"
    "${apt[@]}" update
    rm -rf "$folder.new" && mkdir "$folder.new"
    (cd "$folder.new" && "${apt[@]}" source --only-source "$1")
    mv "$folder.new"/*/ "$folder"
    rm -r "$folder.new"
}

# compile FOLDER CONFIGURE_ARGUMENT...: configures again only if the arguments have changed.
compile() {
    local folder=$1
    # shellcheck disable=SC2086 # they are words
    set -- "$@" ${OROGRAPH_CONFIGURE:-}
    "$top/quickstart" setup
    mkdir -p "$folder"
    echo "Building in ${folder#"$top"/}"
    if [ "$(cat "$folder/arguments" 2>/dev/null)" != "${*:2}" ]; then
        quietly "$folder/configure.log" env -C "$folder" "$top/configure" "${@:2}"
        echo "${*:2}" >"$folder/arguments"
    fi
    quietly "$folder/make.log" make -C "$folder" -j"$jobs"
}
