name: Checks

on:
  pull_request:
  workflow_call:  # pages.yml runs these for each push to main

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
