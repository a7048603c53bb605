#!/usr/bin/env bash
# Runs the examples of docs/embedding.md on the committed tree, outside the checkout. It builds the
# library several times, and needs micromamba. Arguments go to unittest.
set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/../../sql/setup.sh"

install_packages "${build_packages[@]}" git:git pkg-config:pkg-config dpkg-dev: file: ccache:ccache \
  r-base-core:r r-cran-rsqlite:
python=$root/build-tools/python
[[ -x $python/bin/sqlite-utils ]] || micromamba create --yes --quiet -p "$python" -c conda-forge \
  python=3.12 pip scikit-build-core apsw sqlalchemy pandas sqlite-utils mypy
build build covary
"$python/bin/python" -B "$root/tests/embedding/test_embedding.py" "$@"
