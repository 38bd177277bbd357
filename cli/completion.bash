# Completion for orograph, as "orograph manual bash" prints it.
# shellcheck shell=bash

_orograph() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} words=
    if ((COMP_CWORD == 1)); then
        command=
    elif ((COMP_CWORD > 2)) && [[ $command == plugin || $command == cache ]]; then
        command+=" ${COMP_WORDS[2]}"
    fi
    case "$command:$previous:$current" in
    # @CASES@
    nodes:nodes:*) words=$("${COMP_WORDS[0]}" nodes 2>/dev/null | cut -d ' ' -f 1) ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _orograph orograph
