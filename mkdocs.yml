# The manual as a site: `pip install '.[docs]'`, then `mkdocs serve`.
# It must fetch nothing when it is built or read, so it has no web fonts and no repo_url.
site_name: posh-bod
site_description: Behaviour Oriented Design in Python
use_directory_urls: false  # so that the built pages also open from the disk
exclude_docs: |
  *.py
  __pycache__/
not_in_nav: /repository/
hooks: [docs/hooks.py]
extra_css: [site.css]
extra:
  generator: false

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.top, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: {icon: material/weather-night, name: Use the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: {icon: material/weather-sunny, name: Use the light theme}

markdown_extensions:
  - toc: {permalink: true, toc_depth: 3, slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}
  - pymdownx.superfences
  - pymdownx.highlight:
      # Plans are marked as Lisp, which code hosts can colour. Here they get our own lexer.
      extend_pygments_lang: [{name: lisp, lang: lap}]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            show_attribute_values: false
            show_signature_annotations: true
            separate_signature: true
            inherited_members: true
            line_length: 90

nav:
  - Home: README.md
  - Designers:
      - Tutorial: designers/tutorial.md
      - designers/bod.md
      - Coming from other tools: designers/coming-from.md
      - designers/openings.md
      - designers/squads.md
      - designers/automatic.md
      - designers/strategies.md
      - The editor: designers/editor.md
      - designers/text-editors.md
      - Formatting and comparing plans: designers/plan-tools.md
      - designers/playing.md
      - designers/scenarios.md
      - designers/sandbox.md
      - designers/recordings.md
      - designers/review.md
      - designers/review-page.md
      - designers/debugger.md
      - designers/why.md
      - Compare mode: designers/experiments.md
      - designers/tournaments.md
      - designers/tuning.md
  - Developers:
      - developers/writing-primitives.md
      - developers/arguments.md
      - developers/running-actions.md
      - developers/latches.md
      - Testing: developers/testing.md
      - developers/jyposh.md
      - developers/rts-library.md
      - developers/prediction.md
      - developers/matches.md
      - Gymnasium: developers/gymnasium.md
      - developers/engine.md
      - developers/own-loop.md
      - developers/anticipation.md
      - developers/worlds.md
      - developers/drawing-worlds.md
      - developers/agents.md
  - Reference:
      - reference/language.md
      - reference/primitives.md
      - reference/checks.md
      - reference/glossary.md
      - reference/command-line.md
      - reference/python.md
      - reference/json.md
      - Manual orders: reference/interventions.md
      - reference/recording-format.md
      - reference/limits.md
      - reference/performance.md
      - reference/intervals.md
  - Worlds:
      - worlds/simulator.md
      - worlds/maps.md
      - worlds/workers.md
      - worlds/abilities.md
      - worlds/rules.md
      - worlds/calibration.md
      - worlds/microrts.md
      - worlds/gather.md
      - worlds/tanks.md
      - worlds/maze.md
      - worlds/duel.md
      - worlds/wumpus.md
  - Development:
      - development/architecture.md
      - development/stress-tests.md
      - repository/CONTRIBUTING.md
      - repository/CHANGELOG.md
