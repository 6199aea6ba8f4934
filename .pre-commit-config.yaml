# The tools come from the environment, so their versions are the lock files'.
repos:
  - repo: local
    hooks:
      - {id: ruff, name: Lint Python, entry: ruff check --force-exclude, language: system, types: [python]}
      - {id: format, name: Format Python, entry: ruff format --force-exclude, language: system, types: [python]}
      - {id: mypy, name: Check types, entry: mypy, language: system, types: [python], pass_filenames: false}
      - {id: layers, name: Hold the layers, entry: lint-imports, language: system, types: [python], pass_filenames: false}
      - id: javascript
        name: Lint and type-check JavaScript
        entry: npm run --silent check
        language: system
        files: \.(m?js|ts)$
        pass_filenames: false
