# Builds the programs, the wheels and the notebook for a tag, and drafts a release of them.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  program:
    strategy:
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path . --root upstar
      - run: upstar/bin/upstar scripts/tour.cgt
      - run: cp LICENSE-* upstar && tar -czf "upstar-$RUNNER_OS-$RUNNER_ARCH.tar.gz" upstar
      - uses: actions/upload-artifact@v4
        with:
          name: release-program-${{ matrix.os }}
          path: upstar-*.tar.gz

  wheel:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist --manifest-path bindings/python/Cargo.toml ${{ runner.os == 'Linux' && '--sdist' || '' }}
          manylinux: auto
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: pip install --no-index --find-links dist upstar
      - run: python -c "import upstar; assert upstar.domineering(2, 1) == 1"
      - uses: actions/upload-artifact@v4
        with:
          name: release-wheel-${{ matrix.os }}
          path: dist

  notebook:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: bindings/web/build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: bindings/web/dist

  publish:
    needs: [program, wheel, notebook]
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      contents: write
      id-token: write
      pages: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/deploy-pages@v4
