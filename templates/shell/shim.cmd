@echo off
rem {{mark}}. It holds no rules: it finds Node and ccp, and calls ccp's launch function.
setlocal DisableDelayedExpansion
set __ccp_node={{node}}
if not exist %__ccp_node% set __ccp_node=node
if not exist {{main}} goto moved
set "CCP_NODE_OPTIONS=%NODE_OPTIONS%"
set NODE_OPTIONS=
%__ccp_node% -- {{main}} {{entry}} {{store}} %*
exit /b %ERRORLEVEL%
:moved
echo ccp: ccp has moved, so claude was not started. Install ccp again and open a new shell. 1>&2
exit /b 125
