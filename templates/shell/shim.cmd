@echo off
rem {{mark}}. cmd reads this in a code page of its own, so all paths are in the file that it calls.
setlocal DisableDelayedExpansion
set __ccp_node={{node}}
if not exist %__ccp_node% set __ccp_node=node
set "CCP_NODE_OPTIONS=%NODE_OPTIONS%"
set NODE_OPTIONS=
%__ccp_node% -- "%~dp0{{name}}.mjs" %*
exit /b %ERRORLEVEL%
