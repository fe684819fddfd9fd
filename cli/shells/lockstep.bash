# shellcheck shell=bash
# Completion for bash. The program gives the candidates; where it has none, files are offered.
_lockstep() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -o bashdefault -F _lockstep lockstep
