#!/usr/bin/env bash
# Installs what is missing, builds what has changed, and runs Lockstep.
#
#   ./lockstep.sh test          builds and runs all tests
#   ./lockstep.sh ARGUMENTS...  passes them to build/lockstep
#
# Its own messages go to standard error, so that standard output is the program's.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$root/build
# shellcheck source=cmake/packages.sh
source "$root/cmake/packages.sh"

build_targets() {
    mkdir -p "$build"
    exec 9>"$build/.lock"
    flock 9 || true # several jobs may start at once; some cluster file systems have no locks
    if [[ ! -f $build/build.ninja ]]; then
        say "configuring in $build"
        (cd "$root" && cmake --preset default --log-level=WARNING >&2) || exit 3
    fi
    if [[ $(ninja -C "$build" -n "$@") != *"no work to do"* ]]; then
        say "building"
        ninja -C "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" >&2 || exit 3
    fi
    exec 9>&-
}

if [[ ${1:-} == test ]]; then
    shift
    install_missing "${build_packages[@]}" "${report_packages[@]}" "${test_packages[@]}"
    if grep -qs 'NOTFOUND' "$build/tests/needs"; then
        (cd "$root" && cmake --preset default --log-level=WARNING >&2) # to find what was just installed
    fi
    build_targets all
    # Two tests at a time, whose idle threads sleep rather than take the other's cores.
    OMP_WAIT_POLICY=passive exec ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"
fi

if [[ ${1:-} == report || " $* " == *" --report "* ]] && ! "${LOCKSTEP_PYTHON:-python3}" -c 'import h5py, matplotlib' 2>/dev/null; then
    (install_missing "${build_packages[@]}" "${report_packages[@]}") || true # a run needs no report
fi
install_missing "${build_packages[@]}"
build_targets lockstep
exec "$build/lockstep" "$@"
