#!/usr/bin/env bash
# sql/demo.sh           builds covary and runs queries on a synthetic loan book.
# sql/demo.sh FILE.csv  builds covary and opens the shell with the file in the table `data`, and
#                       with parsed values in the data frame `df`.
#                       Its cells may be separated by commas, semicolons or tabs.
set -euo pipefail
# shellcheck source=sql/setup.sh
source "$(dirname "$0")/setup.sh"

# One argument of a dot-command, whatever characters it holds.
quote() {
  local text=${1//\\/\\\\}
  text=${text//\"/\\\"}
  printf '"%s"' "${text//$'\n'/\\n}"
}

# Prints the separator of the file on standard input, and its line end. The separator is the one
# that most lines have as often as the header. Commas lose a tie: they may be decimal commas.
layout() {
  head -c 65536 | tr -d '\0' | LC_ALL=C awk -v RS='"' '
    NR % 2 { unquoted = unquoted $0 }
    END {
      gsub(/\r+\n/, "\n", unquoted)
      line_end = unquoted ~ /^[^\n]*\r/ ? "\r" : "\n"
      size = split(unquoted, lines, line_end)
      split("\t ; ,", marks, / /)
      split("tabs semicolons commas", names, " ")
      best = 3
      for (m = 1; m <= 3; m++) {
        cells = split(lines[1], unused, marks[m])
        if (cells < 2) continue
        for (i = 1; i <= size; i++) votes[m] += split(lines[i], unused, marks[m]) == cells
        if (votes[m] > votes[best]) best = m
      }
      print names[best], line_end == "\r" ? "CR" : "LF"
    }'
}

if (($# > 1)) || [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "usage: sql/demo.sh [FILE.csv]" >&2
  exit 2
fi
if (($# == 1)) && [[ ! -r $1 || -d $1 ]]; then
  echo "sql/demo.sh: cannot read $1" >&2
  exit 1
fi

# COVARY_LIBRARY names a library that is already built.
if [[ -z ${COVARY_LIBRARY:-} ]]; then
  install_packages "${build_packages[@]}"
  build build covary
fi
load=".load $(quote "${COVARY_LIBRARY:-$root/build/covary}")"

if (($# == 0)); then
  cd "$root"
  exec sqlite3 -bail :memory: "$load" ".read sql/demo.sql"
fi

# .import would take a leading | for a command, and a leading - for an option.
[[ $1 == /* ]] && file=$1 || file=./$1
separator=commas line_end=LF
# A pipe can be read only once.
[[ ! -f $file ]] || read -r separator line_end < <(layout <"$file")
case $separator in
  tabs) mark='\t' ;;
  semicolons) mark=';' ;;
  *) mark=, ;;
esac
# Newer shells take no other line end than LF.
if [[ $line_end == CR ]]; then
  export COVARY_FILE=$file
  # shellcheck disable=SC2016 # the pipe's own shell expands it
  file='|LC_ALL=C tr "\r" "\n" <"$COVARY_FILE"'
fi

echo "covary is loaded, and $1 is in the table data, split at $separator." \
  "The data frame df has its parsed values; type PRAGMA table_info(df); to see its columns." >&2
exec sqlite3 -cmd "$load" -cmd ".once /dev/null" -cmd "PRAGMA threads = 4" \
  -cmd ".mode csv" -cmd ".separator \"$mark\"" \
  -cmd ".import $(quote "$file") data" -cmd "CREATE VIRTUAL TABLE temp.df USING dataframe(data)" \
  -cmd ".mode column" -header :memory:
