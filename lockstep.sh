#!/usr/bin/env bash
# Installs what is missing, builds what has changed, and runs Lockstep.
#
#   ./lockstep.sh test          builds and runs all tests
#   ./lockstep.sh ARGUMENTS...  passes them to build/lockstep
#
# The libraries are the system's, or those of environment.yml where apt cannot supply them. LOCKSTEP_PACKAGES, set to
# system or conda, chooses. Its own messages go to standard error, so that standard output is the program's.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$root/build
environment=$root/.environment
# shellcheck source=cmake/packages.sh
source "$root/cmake/packages.sh"
# shellcheck source=cmake/conda.sh
source "$root/cmake/conda.sh"

packages_of_build() {
    if [[ -f $build/.conda ]]; then echo conda; else echo system; fi
}

# A build keeps the libraries that it began with.
choose_packages() {
    if [[ -n ${LOCKSTEP_PACKAGES:-} ]]; then
        echo "$LOCKSTEP_PACKAGES"
    elif [[ -f $build/build.ninja ]]; then
        packages_of_build
    elif ! apt_can_supply "${build_packages[@]}" && { [[ -d $environment ]] || conda_tool >/dev/null; }; then
        echo conda
    else
        echo system
    fi
}

forget_configuration() {
    rm -rf "$build"/{CMakeCache.txt,CMakeFiles,build.ninja,.conda}
}

use_conda() {
    if ! is_made_from "$environment" "$root/environment.yml"; then
        make_environment "$environment" "$root/environment.yml"
        forget_configuration
    fi
    activate_environment "$environment"
    touch "$build/.conda"
}

use_system() {
    if [[ ${1:-} == test ]]; then
        install_missing "${build_packages[@]}" "${report_packages[@]}" "${test_packages[@]}"
        return
    fi
    if [[ ${1:-} == report || " $* " == *" --report "* ]] &&
        ! "${LOCKSTEP_PYTHON:-python3}" -c 'import h5py, matplotlib' 2>/dev/null; then
        (install_missing "${build_packages[@]}" "${report_packages[@]}") || true # a run needs no report
    fi
    install_missing "${build_packages[@]}"
}

configure() {
    (cd "$root" && cmake --preset default --log-level=WARNING >&2) || exit 3
}

build_target() {
    if [[ ! -f $build/build.ninja ]]; then
        say "configuring in $build"
        configure
    elif [[ $1 == all ]] && grep -qs 'NOTFOUND' "$build/tests/needs"; then
        configure # to find the tests' packages, which were just installed
    fi
    if [[ $(ninja -C "$build" -n "$1") != *"no work to do"* ]]; then
        say "building"
        ninja -C "$build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$1" >&2 || exit 3
    fi
}

mkdir -p "$build"
exec 9>"$build/.lock"
flock 9 || true # several jobs may start at once; some cluster file systems have no locks

packages=$(choose_packages)
if [[ $packages != system && $packages != conda ]]; then
    say "LOCKSTEP_PACKAGES must be system or conda, not $packages"
    exit 2
fi
[[ $packages == "$(packages_of_build)" ]] || forget_configuration
"use_$packages" "$@"

if [[ ${1:-} == test ]]; then
    shift
    build_target all
    # Two tests at a time, whose idle threads sleep rather than take the other's cores.
    OMP_WAIT_POLICY=passive exec ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@" 9>&-
fi
build_target lockstep
exec "$build/lockstep" "$@" 9>&-
