#!/bin/sh
# {{mark}}. It holds no rules: it finds Node and ccp, and calls ccp's launch function.
__ccp_node={{node}}
__ccp_main={{main}}
__ccp_store={{store}}

# In a copy of the store, the shim is the copy's.
case $0 in */shims/*) [ ! -d "${0%/*}/../profiles" ] || __ccp_store=${0%/*}/.. ;; esac

# The Node that ccp was set up with comes first, as a project may pin an old one.
[ -x "$__ccp_node" ] || __ccp_node=$(command -v node)
[ -f "$__ccp_main" ] || __ccp_main=$(command -v ccp)
if [ -z "$__ccp_node" ] || [ -z "$__ccp_main" ]; then
  echo "ccp: Node or ccp has moved, so claude was not started. Install ccp again and open a new shell." >&2
  exit 125
fi

__ccp_decide() {
  # These are meant for Claude and what it runs, and could stop or slow ccp's own Node.
  [ -z "${NODE_OPTIONS-}" ] || { export CCP_NODE_OPTIONS="$NODE_OPTIONS"; unset NODE_OPTIONS; }
  [ -z "${NODE_EXTRA_CA_CERTS-}" ] || { export CCP_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"; unset NODE_EXTRA_CA_CERTS; }
  exec "$__ccp_node" -- "$__ccp_main" {{entry}} "$__ccp_store" "$@"
}

[ "${OS-}" != Windows_NT ] || __ccp_decide "$@"

# ccp answers with a few lines that end in `exec`, so Claude takes this process's place and no Node stays behind.
{ __ccp_plan=$(export CCP_PLAN_FD=8; __ccp_decide "$@" 8>&1 1>&9 9>&-); } 9>&1 || exit
eval "$__ccp_plan"
