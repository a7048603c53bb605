#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS]  fuzzes the reader of saved states, the page decoder, the readers of
# scorecards and regression models, and the formula parser, for SECONDS each.

set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/../../sql/setup.sh"

install_packages "${build_packages[@]}" doctest-dev:doctest clang-22:llvm libclang-rt-22-dev:
# libFuzzer is built for libstdc++, so Clang is given that of the default GCC.
gcc_folder=$(dirname "$(c++ -print-libgcc-file-name)")
runtime=$(dirname "$(realpath "$(c++ -print-file-name=libstdc++.so)")")
for fuzzer in state_fuzzer page_fuzzer card_fuzzer formula_fuzzer; do
  CC=clang-22 CXX=clang++-22 build build-fuzz "$fuzzer" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -g1 --gcc-install-dir=$gcc_folder" -DCMAKE_BUILD_RPATH="$runtime" \
    -DCOVARY_SANITIZE=fuzzer-no-link,address,undefined
done
mkdir -p "$root/build-fuzz/corpus" "$root/build-fuzz/databases"
cd "$root/build-fuzz"
sqlite3 :memory: ".read ../tests/golden/version1.sql" \
  "SELECT writefile('corpus/' || rowid, state) FROM golden" >/dev/null
tests/state_fuzzer -max_total_time="${1:-60}" -max_len=2000 -malloc_limit_mb=16 -timeout=10 corpus

# seed NAME ROWS COLUMNS
seed() {
  rm -f "databases/$1"
  sqlite3 "databases/$1" "PRAGMA page_size = 512" \
    "CREATE TABLE t AS SELECT $3 FROM generate_series(1, $2)"
}
seed leaf 10 "value, value / 2.0, 'text', NULL, x'00'"
seed tree 200 "value << value % 60, nullif(value % 3, 2), value / 7.0"
seed overflow 5 "zeroblob(value * 300), value, printf('%.*c', value * 200, 'x'), 0.5"
seed wide 3 "$(seq -s, 600)"
tests/page_fuzzer -max_total_time="${1:-60}" -max_len=16384 -malloc_limit_mb=16 -timeout=10 databases

mkdir -p cards
edits=($'\x01:${"band_highs":[1,2],"band_rows":[5,5]}' $'\x01:${"auc":0.9,"auc_error":0.1}'
  '23["a",1,null]' '35-1.5e3' '491000000' '5;1e308' '62x')
for call in {0..7}; do
  for i in "${!edits[@]}"; do printf %s "$call${edits[i]}" >"cards/$call-$i"; done
done
# The keys of the stored JSON, which mutation alone would rarely produce.
grep -hoE '"[a-z_]+":' ../tests/golden/*.sql | sort -u | sed 's/"/\\"/g; s/.*/"&"/' >cards.dict
tests/card_fuzzer -dict=cards.dict -max_total_time="${1:-60}" -max_len=300 -malloc_limit_mb=64 -timeout=10 cards

mkdir -p formulas
printf %s 'y ~ (a + C(b)) * "e f" - a:c + .' >formulas/0
tests/formula_fuzzer -max_total_time="${1:-60}" -max_len=300 -malloc_limit_mb=16 -timeout=10 formulas
