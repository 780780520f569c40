begin
    set -l shims {{shims}}
    while set -l index (contains -i -- $shims $PATH)
        set -e PATH[$index]
    end
    set -gx PATH $shims $PATH
end

function __ccp_complete
    set -l candidates (ccp __complete (commandline -cp | string collect))
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path (commandline -ct)
    end
end
complete -c ccp -e
complete -c ccp -f -a '(__ccp_complete)'
