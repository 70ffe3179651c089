name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: All checks
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/wigeon
          key: checks-${{ hashFiles('**/Cargo.lock') }}
      - run: .ci/run

  others:
    name: Tests on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # The other suites need X11, Vulkan or OpenGL, which these runners lack.
      - run: >
          cargo test --workspace --locked --test core --test assets --test scene --test script
          --test physics --test anim --test model --test tiles --test ui --test particles
      - name: Play the templates' tests, and ship them
        run: |
          cargo build --workspace --locked --bins
          for template in 2d 3d; do
            target/debug/wigeon new "$RUNNER_TEMP/$template" --template "$template"
            target/debug/wigeon test "$RUNNER_TEMP/$template"
            target/debug/wigeon ship "$RUNNER_TEMP/$template" --zip
          done

  archive:
    name: Release for ${{ matrix.os }}
    if: github.event_name == 'push'
    needs: [linux, others]
    strategy:
      matrix:
        # The oldest Ubuntu, since a program needs a C library as new as the one that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: scripts/release dist
      - uses: actions/upload-artifact@v4
        with:
          name: wigeon-${{ matrix.os }}
          path: dist/*.tar.gz

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.tar.gz --repo "$GITHUB_REPOSITORY" --draft
        env:
          GH_TOKEN: ${{ github.token }}
