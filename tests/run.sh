#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Arguments go to ctest.
# COVARY_DATA names the folder of public reference data; without it those tests are skipped.
set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/../sql/setup.sh"

install_packages "${build_packages[@]}" doctest-dev:doctest python3-scipy:scipy python3-mpmath: \
  python3-pandas: python3-sklearn: python3-statsmodels: python3-distributed:

# The first Python that has the reference libraries and can load extensions.
python=
for candidate in /usr/bin/python3 python3; do
  if "$candidate" -c 'import distributed, mpmath, sklearn, statsmodels, sqlite3; sqlite3.Connection.load_extension' 2>/dev/null; then
    python=$(command -v "$candidate")
    break
  fi
done
[[ -n $python ]] || echo "Skipping the Python tests: they need Dask, mpmath, scikit-learn, statsmodels, and an sqlite3 module that loads extensions." >&2

build build all -DCOVARY_TESTS=ON -DCOVARY_PYTHON="$python"
ctest --test-dir "$root/build" --output-on-failure --no-tests=error \
  --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"

# CTest knows only whole suites.
awk '/^[0-9]+\/[0-9]+ Test: / { suite = $3 }
     /^Ran [0-9]+ test/ { cases = $2 }
     /^OK \(skipped=/ { gsub(/[^0-9]/, ""); print suite ": ran " cases - $0 " cases, skipped " $0 }' \
  "$root/build/Testing/Temporary/LastTest.log"
