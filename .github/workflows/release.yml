# NOT YET RUN: this workflow has been checked with actionlint alone.
#
# Builds the C archives, the wheels and the Unity package. A tag like v1.0.0 puts them in a draft
# release; a run by hand only keeps them as artifacts.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MACOSX_DEPLOYMENT_TARGET: "11.0"

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04, test: true }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-22.04-arm, test: true }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, test: true }
          - { target: aarch64-apple-darwin, os: macos-latest, test: true }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-ios, os: macos-latest, ios: true }
          - { target: aarch64-linux-android, os: ubuntu-latest, abi: arm64-v8a, clang: aarch64-linux-android }
          - { target: armv7-linux-androideabi, os: ubuntu-latest, abi: armeabi-v7a, clang: armv7a-linux-androideabi }
          - { target: x86_64-linux-android, os: ubuntu-latest, abi: x86_64, clang: x86_64-linux-android }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - name: Configure for Android
        if: matrix.abi
        env:
          ABI: ${{ matrix.abi }}
          CLANG: ${{ matrix.clang }}
        run: |
          variable="CARGO_TARGET_$(echo "$TARGET" | tr a-z- A-Z_)_LINKER"
          echo "$variable=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${CLANG}23-clang" >> "$GITHUB_ENV"
          cmake -B build/library -DOUTFLANK_CARGO_TARGET="$TARGET" -DANDROID_ABI="$ABI" -DANDROID_PLATFORM=23 \
            -DCMAKE_TOOLCHAIN_FILE="$ANDROID_NDK_HOME/build/cmake/android.toolchain.cmake"
      - name: Configure for iOS
        if: matrix.ios
        run: |
          echo IPHONEOS_DEPLOYMENT_TARGET=13.0 >> "$GITHUB_ENV"
          cmake -B build/library -DOUTFLANK_CARGO_TARGET="$TARGET" -DCMAKE_SYSTEM_NAME=iOS -DCMAKE_OSX_DEPLOYMENT_TARGET=13.0
      - name: Build
        run: |
          version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
          archive="outflank-c-$version-$TARGET"
          cmake -B build/library -DOUTFLANK_CARGO_TARGET="$TARGET"
          cmake --build build/library --config Release
          cmake --install build/library --config Release --prefix "build/$archive"
          mkdir dist
          tar -C build -czf "dist/$archive.tar.gz" "$archive"
          mv "build/$archive" build/prefix
      - name: Test
        if: matrix.test
        run: |
          cmake -S ffi/tests -B build/tests -DCMAKE_PREFIX_PATH="$GITHUB_WORKSPACE/build/prefix"
          cmake --build build/tests --config Release --parallel
          PATH="$PWD/build/prefix/bin:$PATH" ctest --test-dir build/tests -C Release --output-on-failure
      - uses: actions/upload-artifact@v4
        with:
          name: dist-c-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: build/library/cargo/${{ matrix.target }}/release/*outflank.*
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: windows-latest, target: x64 }
          - { os: macos-latest, target: universal2-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          outflank selfplay manevar --games 10
      - uses: actions/upload-artifact@v4
        with:
          name: dist-wheel-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  unity:
    needs: library
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "{x86_64,aarch64,armv7}-*"
          path: build/downloads
      - name: Pack
        run: |
          for folder in build/downloads/*; do
            mkdir -p "build/targets/${folder##*/}"
            mv "$folder" "build/targets/${folder##*/}/release"
          done
          python3 ffi/csharp/package.py pack dist --targets build/targets
      - uses: actions/upload-artifact@v4
        with:
          name: dist-unity
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [library, wheel, unity]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
