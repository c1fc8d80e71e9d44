#!/bin/sh
# Installs the committed project outside the checkout, from a wheel and from a git URL, and uses it there.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

use() {
    venv/bin/enumerator absorbing pd | grep "3 absorbing profiles"
    venv/bin/enumerator report pd
    grep -q WSLS report.html
    rm report.html
}

"${PYTHON:-python3}" -m venv venv
venv/bin/pip wheel --quiet --no-deps "$root"
venv/bin/pip install --quiet ./*.whl
use
venv/bin/pip install --quiet --force-reinstall --no-deps "git+file://$root"
use
