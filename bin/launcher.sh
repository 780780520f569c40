#!/bin/sh
# Claude starts its own processes through this: launcher.sh NODE LEAD [ANOTHER LAUNCHER...] CLAUDE ARGUMENTS...
# Only a teammate needs ccp, as the others inherit their environment. See src/launch/hand-down.ts.
__ccp_node=$1 __ccp_lead=$2
shift 2
case " $* " in *" --agent-id "*)
  __ccp_changes=$(NODE_OPTIONS= "$__ccp_node" -- "${0%/*}/ccp.cjs" __teammate "$__ccp_lead" "$@") || exit 125
  eval "$__ccp_changes"
  ;;
esac
exec "$@"
