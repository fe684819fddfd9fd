# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that Lockstep needs, and functions that install them. It is sourced.

build_packages=(g++ cmake ninja-build ccache libcli11-dev libeigen3-dev libfmt-dev libgdal-dev libhdf5-dev
    libopenmpi-dev libssl-dev libudunits2-dev libvtk9-dev libyaml-cpp-dev nlohmann-json3-dev openmpi-bin zlib1g-dev)
report_packages=(python3-h5py python3-matplotlib python3-numpy)
test_packages=(catch2 dpkg-dev file gdal-bin gmsh python3-jsonschema python3-pandas python3-pip python3-pytest
    python3-setuptools python3-vtk9 python3-wheel python3-xarray python3-yaml)

say() {
    echo "lockstep.sh: $*" >&2
}

# Prints those of the packages that are not installed, one to a line.
missing_packages() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
    done
}

# Whether the packages are there, or can be had. It asks for no password: on a cluster, sudo is there but refuses.
apt_can_supply() {
    command -v dpkg-query >/dev/null || return 1
    [[ -z $(missing_packages "$@") || $(id -u) == 0 ]] && return 0
    command -v sudo >/dev/null && { [[ " $(id -Gn) " =~ \ (sudo|admin)\  ]] || sudo -n true 2>/dev/null; }
}

install_missing() {
    command -v dpkg-query >/dev/null || return 0 # elsewhere CMake says what it lacks
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0

    say "installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "that needs root, and there is no sudo. Have them installed with: apt-get install ${missing[*]}"
            say "Or put micromamba, mamba or conda on the PATH, and set LOCKSTEP_PACKAGES=conda; that needs no root"
            exit 3
        fi
        say "that needs root, so sudo may ask for your password"
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 || say "some package lists could not be updated; going on"
    local removed consent=(-qq -y)
    removed=$(apt-get install -s --no-install-recommends "${missing[@]}" | awk '$1 == "Remv" {print $2}' | xargs) || true
    if [[ -n $removed ]]; then
        # Debian's python3-paraview and libvtk9-dev exclude each other. ParaView itself is not touched.
        say "that would remove $removed, so apt will ask first"
        consent=()
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install "${consent[@]}" --no-install-recommends \
        "${missing[@]}" >&2 || exit 3
}
