# shellcheck shell=bash
# The compiler and libraries of environment.yml, for a machine where apt cannot be used. It is sourced, after
# packages.sh.

# Prints the program that makes environments. In a user's shell these are often functions, which name theirs.
conda_tool() {
    local tool
    for tool in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        [[ -n $tool ]] && command -v "$tool" && return 0
    done
    return 1
}

without_comments() {
    sed -E 's/ *#.*//; /^$/d' "$1"
}

is_made_from() {
    [[ -f $1/environment.yml && $(without_comments "$1/environment.yml") == "$(without_comments "$2")" ]]
}

# conda 26.7 takes `nodefaults` for a channel. So it gets the file without that, and conda-forge as its defaults.
create_with() {
    local tool=$1 folder=$2 file=$3
    export CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true
    if [[ ${tool##*/} == conda ]]; then
        export CONDA_DEFAULT_CHANNELS=conda-forge
        file=$(mktemp --suffix=.yml)
        # shellcheck disable=SC2064
        trap "rm -f ${file@Q}" EXIT
        grep -v '^ *- nodefaults' "$3" >"$file"
    fi
    "$tool" env create --quiet --prefix "$folder" --file "$file"
}

# Makes the environment in a folder, from a file. The file's copy is written last, and so marks a whole one. An
# environment cannot be made elsewhere and moved in, so an earlier one is moved aside, and comes back on a failure.
make_environment() {
    local folder=$1 file=$2 tool
    if ! tool=$(conda_tool); then
        say "the libraries come from conda-forge here, so micromamba, mamba or conda must be on the PATH"
        exit 3
    fi
    if [[ -e $folder && ! -d $folder/conda-meta ]] && ! rmdir "$folder" 2>/dev/null; then
        say "$folder is in the way: it is no conda environment"
        exit 3
    fi
    say "installing the compiler and libraries from conda-forge into $folder"
    local earlier=$folder.earlier.$$
    [[ ! -e $folder ]] || mv "$folder" "$earlier"
    if ! (create_with "$tool" "$folder" "$file" >&2); then
        rm -rf "$folder"
        [[ ! -e $earlier ]] || mv "$earlier" "$folder"
        exit 3
    fi
    cp "$file" "$folder/environment.yml"
    rm -rf "$earlier"
}

# As `conda activate` does, but with no need of conda, which a compute node may lack.
activate_environment() {
    local script
    export CONDA_PREFIX=$1 PATH=$1/bin:$PATH
    set +eu
    for script in "$1"/etc/conda/activate.d/*.sh; do
        # shellcheck source=/dev/null
        [[ -f $script ]] && source "$script" >/dev/null
    done
    set -eu
}
