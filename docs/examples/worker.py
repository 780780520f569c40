"""Asks ccp how to start Claude in a profile, and then starts it without ccp."""
import json, os, subprocess, sys

asked = subprocess.run(
    ["ccp", "exec", "cron", "--lean", "--dry-run", "--json", "--", "claude", "-p", "Say ok"],
    stdout=subprocess.PIPE,
)
plan = json.loads(asked.stdout)
if "error" in plan:
    sys.exit(plan["error"]["message"])

env = {name: value for name, value in os.environ.items() if name not in plan["unset"]}
subprocess.run([plan["program"], *plan["args"]], env={**env, **plan["set"]}, timeout=300, check=True)
