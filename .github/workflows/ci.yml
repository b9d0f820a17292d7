name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Find PostgreSQL, and fonts for Qt's offscreen platform
        if: runner.os == 'Windows'
        run: |
          echo "$PGBIN" >> "$GITHUB_PATH"
          echo 'QT_QPA_FONTDIR=C:\Windows\Fonts' >> "$GITHUB_ENV"
      - name: Install PostgreSQL
        if: runner.os == 'macOS'
        run: |
          brew install postgresql@17
          echo "$(brew --prefix postgresql@17)/bin" >> "$GITHUB_PATH"
          echo "LC_ALL=en_US.UTF-8" >> "$GITHUB_ENV"  # Without one, the server won't start.
      - run: python -m pip install -c packaging/constraints.txt -e '.[test]'
      - run: python -m pytest -n auto

  windows-bundle:
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: choco install --no-progress nsis
      - run: python -m pip install -c packaging/constraints.txt . -r packaging/requirements.txt
      - run: python packaging/build.py
      - run: python packaging/windows/try_installer.py
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*-setup.exe

  linux-bundle:
    runs-on: ubuntu-22.04  # A bundle needs a glibc as new as its builder's.
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: |
          sudo apt-get update
          sudo apt-get install -y libpq5 libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 \
            libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 fonts-noto-cjk
      - run: python -m pip install -c packaging/constraints.txt . -r packaging/requirements.txt
      - run: python packaging/build.py
      - run: python packaging/try_program.py dist/dutydesk/dutydesk
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/*.tar.xz
