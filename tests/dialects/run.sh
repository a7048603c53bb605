#!/usr/bin/env bash
# Runs exported cards in a real PostgreSQL, on a private socket, and in DuckDB. Run tests/run.sh first.
set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/../../sql/setup.sh"

install_packages postgresql:postgresql
[[ -d $root/build-tools/duckdb ]] ||
  micromamba create --yes --quiet -p "$root/build-tools/duckdb" -c conda-forge duckdb-cli
servers=(/usr/lib/postgresql/*/bin)
PATH=${servers[-1]}:$root/build-tools/duckdb/bin:$PATH

folder=$(mktemp -d)
# PostgreSQL refuses to run as root.
server() { if ((EUID == 0)); then runuser -u postgres -- "$@"; else "$@"; fi; }
((EUID != 0)) || chown postgres "$folder"
cd "$folder"
trap 'server pg_ctl -D data -m immediate stop >/dev/null; rm -rf "$folder"' EXIT
server initdb -D data -U covary -A trust -E UTF8 --no-locale --no-sync >/dev/null
server pg_ctl -D data -l log -w -o "-c listen_addresses= -c jit=off -k $folder" start >/dev/null

PGHOST=$folder PGUSER=covary PGDATABASE=postgres PGCLIENTENCODING=UTF8 PYTHONPATH=$root/tests/support \
  /usr/bin/python3 -B "$root/tests/dialects/compare.py"
