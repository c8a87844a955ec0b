#!/usr/bin/env bash
# Usage: refuses.sh FILE COMPILER [OPTION...]
# FILE compiles as it is. With the macro of any `#ifdef NAME // WORDS | OTHER WORDS` line it fails, and the first error,
# with the line that it quotes, has one of those phrases.
set -euo pipefail
file=$1
shift
export LC_ALL=C

"$@" -fsyntax-only -Wall -Wextra -Werror "$file"

failures=0
while read -r _ name _ words; do
    error=$("$@" -fsyntax-only "-D$name" "$file" 2>&1 | grep -m 1 -A 1 'error:') || true
    if grep -qF -e "${words// | /$'\n'}" <<<"$error"; then
        echo "ok: $name"
    else
        echo "FAILED: $name should say \"$words\", but ${error:-it compiles}"
        failures=$((failures + 1))
    fi
done < <(grep '^#ifdef ' "$file")
[ $failures = 0 ]
