name: qualify

on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:
    inputs:
      version:
        description: A version of Claude Code
        default: latest

permissions:
  contents: read

jobs:
  qualify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - shell: bash
        env:
          VERSION: ${{ inputs.version || 'latest' }}
        run: npm run --silent qualify -- "$VERSION" | tee "$GITHUB_STEP_SUMMARY"
