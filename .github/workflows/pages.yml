# Publishes the phone's site, once .ci/run has passed.
# First choose "GitHub Actions" as the source under Settings, Pages.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  publish:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - id: pages
        uses: actions/configure-pages@v6
      - run: uv venv --python 3.13 && uv pip install -c requirements.lock -e ".[site]"
      - name: Build the site
        run: |
          flags=()
          for relay in ${RELAYS//,/ }; do
            [ "$relay" = none ] || flags+=(--relay "$relay")
          done
          uv run --no-sync marriage site site "${flags[@]}"
        env:
          RELAYS: ${{ vars.MARRIAGE_RELAYS || 'wss://relay.damus.io wss://nos.lol wss://relay.primal.net' }}
          MARRIAGE_ADDRESS: ${{ vars.MARRIAGE_ADDRESS || steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
