#!/usr/bin/env bash
# Installs what is missing, builds what has changed, and runs Lockstep.
#
#   ./lockstep.sh test          builds and runs all tests
#   ./lockstep.sh ARGUMENTS...  passes them to build/lockstep
#
# The libraries are the system's, or those of environment.yml where apt cannot supply them and CMake finds none.
# LOCKSTEP_PACKAGES, set to system or conda, chooses. Its own messages go to standard error, so that standard output is
# the program's.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$root/build
environment=$(readlink -m "$root/.environment") # it may be a link to a larger disk
# shellcheck source=cmake/packages.sh
source "$root/cmake/packages.sh"
# shellcheck source=cmake/conda.sh
source "$root/cmake/conda.sh"

packages_of_build() {
    if [[ -f $build/.conda ]]; then echo conda; else echo system; fi
}

configure() {
    (cd "$root" && cmake --preset default --log-level=WARNING >&2)
}

# A build keeps the libraries that it began with. Those of a cluster's modules come before conda's.
choose_packages() {
    if [[ -n ${LOCKSTEP_PACKAGES:-} ]]; then
        echo "$LOCKSTEP_PACKAGES"
    elif [[ -f $build/build.ninja || -f $build/.conda ]]; then
        packages_of_build
    elif apt_can_supply "${build_packages[@]}" || ! { [[ -d $environment ]] || conda_tool >/dev/null; }; then
        echo system
    elif configure 2>/dev/null; then
        echo system
    else
        echo conda
    fi
}

# All that CMake found goes, and what the user chose stays.
forget_configuration() {
    local chosen
    chosen=$(grep -sE '^(LOCKSTEP_[A-Z]+:(BOOL|STRING|PATH)|CMAKE_CUDA_ARCHITECTURES:[A-Z]+)=' "$build/CMakeCache.txt" || true)
    rm -rf "$build"/{CMakeCache.txt,CMakeFiles,build.ninja,.conda}
    [[ -z $chosen ]] || echo "$chosen" >"$build/CMakeCache.txt"
}

use_conda() {
    if ! is_made_from "$environment" "$root/environment.yml"; then
        make_environment "$environment" "$root/environment.yml"
        forget_configuration
    fi
    [[ $(packages_of_build) == conda ]] || forget_configuration
    activate_environment "$environment"
    touch "$build/.conda"
}

use_system() {
    [[ $(packages_of_build) == system ]] || forget_configuration
    if [[ -n ${LOCKSTEP_PACKAGES:-} || -f $build/build.ninja ]] && ! apt_can_supply "${build_packages[@]}"; then
        return # the libraries are the user's own, and CMake says what it lacks
    fi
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

build_target() {
    if [[ ! -f $build/build.ninja ]]; then
        say "configuring in $build"
        configure || exit 3
    elif [[ $1 == all ]] && grep -qs 'NOTFOUND' "$build/tests/needs"; then
        configure || exit 3 # to find the tests' packages, which were just installed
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
"use_$packages" "$@"

if [[ ${1:-} == test ]]; then
    shift
    build_target all
    # Two tests at a time, whose idle threads sleep rather than take the other's cores.
    OMP_WAIT_POLICY=passive exec ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@" 9>&-
fi
build_target lockstep
exec "$build/lockstep" "$@" 9>&-
