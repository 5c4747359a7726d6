name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/deskhand
            ~/Library/Caches/Deskhand
          key: models-${{ runner.os }}-${{ hashFiles('src-main/models/library/catalogue.ts') }}

      - name: Install system packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          find test -name debian-packages.txt -exec sed 's/#.*//' {} + >"$RUNNER_TEMP/packages"
          xargs -a "$RUNNER_TEMP/packages" \
            sudo apt-get install -y bubblewrap xvfb xauth libgtk-3-0t64 libnss3 libasound2t64 libgbm1
          # A checkout has no AppArmor profile, unlike the .deb.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm test

      - name: Run the main job with the recommended model
        run: scripts/electron-node scripts/tryMainJob.ts scripts/deskhand

      - name: Import the signing certificate
        if: runner.os == 'macOS' && github.ref_type == 'tag'
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE_P12_BASE64 }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          keychain="$RUNNER_TEMP/signing.keychain-db"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain-db

      - run: npm run dist
        env:
          APPLE_SIGNING_IDENTITY: ${{ github.ref_type == 'tag' && secrets.APPLE_SIGNING_IDENTITY || '' }}
          APPLE_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.ref_type == 'tag' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_TEAM_ID || '' }}

      - name: Run the main job from the installed .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          scripts/electron-node scripts/tryMainJob.ts deskhand

      - uses: actions/upload-artifact@v4
        with:
          name: deskhand-${{ matrix.os }}
          path: |
            dist/*
            !dist/*NOT-FOR-RELEASE*
          if-no-files-found: error
