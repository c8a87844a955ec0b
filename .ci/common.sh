# shellcheck shell=bash
# Sourced by each step.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output"
        return 1
    }
}

# The project's files that match these patterns, committed or not.
project_files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# What the build needs so that it leaves nothing out: the fuzzers, the MPI example, the peers and a locale.
everything=("${build_tools[@]}" libcmocka-dev ccache git jq clang libclang-rt-dev libomp-dev libopenmpi-dev openmpi-bin
    libtbb-dev libhwy-dev libips4o-dev locales)

# Where there is an nvcc, a build that left CUDA out must not pass.
nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc || true)
cuda=${nvcc:+enabled}
[ -z "$nvcc" ] || PATH=$PWD/.ci/cached:$PATH

# nvcc's objects are for the oldest architecture alone, whose PTX runs on every GPU.
usual_options=(-Dtests=enabled -Dwerror=true -Dcuda="${cuda:-auto}" -Dgpu_architectures=75 -Dopenmp=auto
    -Db_sanitize=none -Doptimization=2 -Dbenchmarks=auto -Dc_args=)

# set_up DIRECTORY [OPTION...]: a build directory with the usual options, but for those named.
set_up() {
    require "${everything[@]}"
    quietly configure "$1" "${usual_options[@]}" "${@:2}"
    quietly ninja -C "$1" build.ninja
}
use_build() { set_up build; }

# Leaves out the tests that run a compiler or a fuzzer, and are the same in every build.
# shellcheck disable=SC2034 # the steps use it
run_time_tests=(--no-suite misuse --no-suite fuzz)

# For the steps that repeat the suite: every seventh size, up to one that spreads over threads.
thin_sweeps() { export PAR_TEST_STEP=7 PAR_TEST_LARGEST=150001; }

# The commands of build/ for the project's own files, in a form that Clang accepts too.
compile_commands() {
    jq 'map(select(.file | startswith("../")) | .command |= gsub(" -fvect-cost-model=dynamic| -mmemset-strategy=[^ ]*| -Werror"; ""))' \
        build/compile_commands.json
}

# run_tests DIRECTORY [OPTION...]: builds what the chosen tests need, and lists only those that fail.
run_tests() {
    NINJA_STATUS='[ninja] ' meson test --print-errorlogs -C "$@" | grep -Ev '^\[ninja\] |^ *[0-9]+/[0-9]+ .* (OK|SKIP) '
}

# run_with_pkg_config PREFIX [OPTION...]: builds tests/packaging/app.c against the library under a prefix, and runs it.
run_with_pkg_config() {
    local -x PKG_CONFIG_PATH LD_LIBRARY_PATH
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name parallel.pc)")
    LD_LIBRARY_PATH=$(dirname "$PKG_CONFIG_PATH")
    local flags
    read -ra flags < <(pkg-config --define-variable=prefix="$1" "${@:2}" --cflags --libs parallel)
    cp tests/packaging/app.c "$scratch"
    (cd "$scratch" && cc -O2 app.c "${flags[@]}" -o app && ./app "$(pkg-config --modversion parallel)")
}
