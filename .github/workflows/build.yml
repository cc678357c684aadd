name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  QT_LIBRARIES: >-
    libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0
    libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 xvfb fonts-dejavu-core

jobs:
  test-linux:
    name: Lint and test on Linux, with every peer
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  test:
    name: Test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python scripts/test.py

  wheel:
    name: The base wheel on Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && xargs sudo apt-get install --yes <<< "$QT_LIBRARIES"
      - run: pipx run build
      - run: python -m venv build/base && build/base/bin/pip install dist/*.whl
      - run: xvfb-run -a build/base/bin/python packaging/smoke build/base/bin/sendoff --no-extras
      - uses: actions/upload-artifact@v4
        if: matrix.python == '3.11'
        with:
          name: wheel
          path: dist/

  linux:
    name: Linux packages
    runs-on: ubuntu-22.04 # a bundle needs the C library that it was built with, or a later one
    timeout-minutes: 40
    env:
      APPIMAGE_EXTRACT_AND_RUN: "1" # so that appimagetool needs no FUSE
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the tools
        run: |
          sudo apt-get update
          xargs sudo apt-get install --yes rpm fish xdotool xdg-utils desktop-file-utils <<< "$QT_LIBRARIES"
          sudo curl --fail --location --output /usr/local/bin/appimagetool \
            https://github.com/AppImage/appimagetool/releases/download/1.9.0/appimagetool-x86_64.AppImage
          sudo chmod +x /usr/local/bin/appimagetool
      - run: python packaging/build.py deb rpm appimage
      - run: sudo apt-get install --yes ./dist/*.deb
      - run: xvfb-run -a build/venv/bin/python packaging/smoke /usr/bin/sendoff --linux-package
      - run: image=$(echo dist/*.AppImage) && "$image" demo --headless
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/

  windows:
    name: Windows installer
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: choco install nsis --yes --no-progress && echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python packaging/build.py installer
      - name: Install it, and try it
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\*-setup.exe) -ArgumentList /S -Wait
          build\venv\Scripts\python packaging\smoke "$env:LOCALAPPDATA\Programs\Sendoff\sendoff.exe"
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  macos:
    name: macOS app
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/build.py dmg
      - run: build/venv/bin/python packaging/smoke build/bundle/Sendoff.app/Contents/MacOS/sendoff
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/

  container:
    name: Container image
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: docker build -f packaging/container/Dockerfile -t sendoff .
      - run: docker run --rm sendoff sendoff demo --headless
