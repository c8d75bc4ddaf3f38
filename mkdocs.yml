site_name: coref-harness
site_description: A scoring-first evaluation harness for coreference resolution
theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from another site.
use_directory_urls: false  # So that the built site can be read from disk.

hooks:
  - docs/hooks.py
exclude_docs: |
  hooks.py
  __pycache__/
extra_css:
  - style.css

# With --strict, a broken link or a page that is missing from the menu fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            docstring_section_style: list
            heading_level: 3
            filters: ["!^_"]
            members_order: source
            show_root_heading: true
            show_source: false
            show_bases: false
            separate_signature: true

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/scoring.md
      - tutorials/training.md
      - tutorials/resolving.md
  - Evaluating:
      - scoring.md
      - anaphora.md
      - formats.md
      - submitting.md
      - comparing.md
      - analysing.md
      - probes.md
      - annotating.md
  - Running and building systems:
      - resolving.md
      - rewriting.md
      - records.md
      - page.md
      - books.md
      - python.md
      - training.md
      - resolvers.md
      - llm.md
      - outside.md
  - Built-in resolvers:
      - fast.md
      - learned.md
      - models.md
      - names.md
      - sieve.md
      - arkref.md
  - Reference:
      - commands.md
      - api.md
      - CHANGELOG.md
  - Measurements:
      - reports/README.md
      - reports/gum-dev.md
      - reports/gum-test.md
      - reports/probes.md
      - speed.md
  - Contributing:
      - development.md
