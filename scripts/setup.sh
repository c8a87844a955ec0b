# shellcheck shell=bash
# Sourced by the scripts here and by CI. It moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# A tool that was installed some other way counts, so the build tools are looked for by what they provide.
is_installed() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    g++) command -v "${CXX:-c++}" ;;
    libc6-dev) echo '#include <stdio.h>' | ${CC:-cc} -E - ;;
    ninja-build) command -v ninja ;;
    dpkg-dev) ! command -v dpkg || command -v dpkg-architecture ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    *) command -v "$1" || dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
    esac >/dev/null 2>&1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs whichever of the named Debian packages are missing. Where it cannot, it names them and exits.
require() {
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    if ! command -v apt-get >/dev/null; then
        echo "Install these (by their Debian names) and run this again: ${missing[*]}" >&2
        exit 1
    elif [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
        echo "Have root run 'apt-get install ${missing[*]}', and run this again." >&2
        exit 1
    fi
    echo "Installing with apt-get: ${missing[*]}"
    as_root apt-get -qq update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# Without dpkg-dev, Meson installs to lib64, where Debian's loader, pkg-config and CMake do not look.
# shellcheck disable=SC2034 # the scripts use it
build_tools=(gcc g++ libc6-dev meson ninja-build pkg-config dpkg-dev)

# The architectures of this machine's GPUs, such as 86,90; nothing if it has none.
gpus_here() {
    { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } |
        sed -n 's/^\([0-9]*\)\.\([0-9]\)$/\1\2/p' | sort -nu | paste -sd,
}

# configure DIRECTORY [OPTION...]: sets up a Meson build directory, or changes the options of one that exists.
configure() {
    if [ ! -f "$1/build.ninja" ]; then
        meson setup "$@"
    elif [ $# -gt 1 ]; then
        meson configure "$@"
    fi
}
