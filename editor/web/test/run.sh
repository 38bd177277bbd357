#!/bin/sh
# test/run.sh SCRIPT.ts [ARGUMENTS]: runs one of this folder's scripts in Node.
set -eu
web=$(cd "$(dirname "$0")/.." && pwd)
script=$web/node_modules/.scripts/$(basename "$1" .ts).mjs
"$web/node_modules/.bin/esbuild" "$web/test/$(basename "$1")" --bundle --platform=node --packages=external --format=esm \
    --loader:.glsl=text --log-level=warning --outfile="$script"
shift
OROGRAPH_SOURCE=$web/../.. exec node "$script" "$@"
