# Publishes the phone's site. First choose "GitHub Actions" as the source under Settings, Pages.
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
  publish:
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
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - id: pages
        uses: actions/configure-pages@v5
      - run: uv venv --python 3.13 && uv pip install -c requirements.lock -e ".[site]"
      - run: uv run --no-sync marriage site site
        env:
          MARRIAGE_ADDRESS: ${{ vars.MARRIAGE_ADDRESS || steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
