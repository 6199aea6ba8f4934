# Other systems, and the oldest dependencies. They concern the laptop, so the site is published without waiting for them.
name: Compatibility

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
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
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - name: Install as the README says
        run: uv tool install -c requirements.lock ".[site]"
      - name: Install for the tests
        run: uv venv && uv pip install -c requirements.lock -e ".[dev,site]"
      - name: Read, serve and build the site outside the checkout
        run: uv run --no-sync python -m tests.installed_check "$(uv tool dir)/marriage-scorer/${{ matrix.programs }}"
      - run: uv run --no-sync pytest -q -m "not browser and not training"

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - run: uv venv --python 3.11 && uv pip install -c requirements.lock -e ".[dev,site,train]"
      - name: Go down to the lowest versions that pyproject.toml allows
        run: |
          uv pip compile --no-config pyproject.toml --extra site --extra train --resolution lowest-direct \
            --only-binary :all: --no-deps --output-file "$RUNNER_TEMP/lowest.txt"
          uv pip install --no-config -r "$RUNNER_TEMP/lowest.txt"
      - run: uv run --no-sync pytest -q -m "not browser"
