name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, python: "3.14", programs: bin}
          - {os: windows-latest, python: "3.13", programs: Scripts}
          - {os: macos-latest, python: "3.13", programs: bin}
          - {os: macos-15-intel, python: "3.12", programs: bin}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Install as the README says
        run: uv tool install -c requirements.lock ".[site]"
      - name: Install for the tests
        run: uv venv && uv pip install -c requirements.lock -e ".[dev,site]"
      - name: Read, serve and build the site outside the checkout
        run: uv run --no-sync python -m tests.installed_check "$(uv tool dir)/marriage-scorer/${{ matrix.programs }}"
      - run: uv run --no-sync pytest -q -n auto --dist loadfile -m "not browser and not training"
