# What a fresh clone can check. Tests of data that cannot be fetched skip, and say so.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  OMP_NUM_THREADS: 1

jobs:
  # As the README has it: no torch, no corpus and no model.
  light:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: pip install '.[test]'
      - run: pytest -n auto --dist loadfile
      - name: Run the installed package outside the checkout
        working-directory: ${{ runner.temp }}
        run: harness compare sieve recency

  full:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: |
            test-data
            ~/.cache/huggingface
          key: data-${{ hashFiles('harness/corpora/pins.txt', 'scripts/fetch_test_data.py') }}
      # The last three are for `transformers serve`.
      - run: pip install -e '.[dev,neural]' accelerate fastapi uvicorn
      - run: ruff check . && ruff format --check .
      - run: mypy
      - run: mkdocs build --strict
      - run: python scripts/fetch_test_data.py
      - run: pytest -n auto --dist loadfile
      - run: harness check --jobs 2
        env:
          HARNESS_DATA: test-data/gum
