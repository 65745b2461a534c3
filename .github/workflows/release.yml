# Each registry has a job of its own, so that one that fails can be run again alone. See docs/releasing.md.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  files:
    runs-on: ubuntu-latest
    outputs:
      server: ${{ steps.names.outputs.server }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0
        with:
          persist-credentials: false
      - uses: actions/setup-node@395ad3262231945c25e8478fd5baf05154b1d79f
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is package.json's version
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version package.json)"
      - run: make release
        env:
          NPM_SCOPE: ${{ vars.NPM_SCOPE }}
      - id: names
        run: |
          jq --raw-output '"server=\(.name)", "image=\(.packages[] | select(.registryType == "oci").identifier)"' \
            release/server.json >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9
        with:
          name: release
          path: release

  image:
    needs: [ci, files]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0
        with:
          persist-credentials: false
      - uses: docker/setup-qemu-action@29109295f81e9208d7d86ff1c6c12d2833863392
      - uses: docker/setup-buildx-action@e468171a9de216ec08956ac3ada2f0791b6bd435
      - uses: docker/login-action@8aa5831fb8d48d8f76594c7ddde61ae58019f550
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and push
        env:
          IMAGE: ${{ needs.files.outputs.image }}
          SERVER: ${{ needs.files.outputs.server }}
        run: |
          docker buildx build --push --platform linux/amd64,linux/arm64 --tag "$IMAGE" --tag "${IMAGE%:*}:latest" \
            --label "io.modelcontextprotocol.server.name=$SERVER" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" .

  npm:
    needs: [ci, files]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@395ad3262231945c25e8478fd5baf05154b1d79f
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - uses: actions/download-artifact@9000827ccba6bdab643e8b6fd33ac0654aef8333
        with:
          name: release
      - run: npm publish ./*.tgz --access public --provenance
        env:
          # Only for the first release. After it, npm can trust this workflow instead.
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

  github:
    needs: [ci, files]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@9000827ccba6bdab643e8b6fd33ac0654aef8333
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.mcpb ./*.tgz server.json
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # Last, because the registry looks at each package that server.json names.
  mcp-registry:
    needs: [image, npm, github]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@9000827ccba6bdab643e8b6fd33ac0654aef8333
        with:
          name: release
      - name: Get mcp-publisher
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download v1.8.41 --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
          tar --extract --file mcp-publisher_linux_amd64.tar.gz mcp-publisher
      - run: ./mcp-publisher login github-oidc
      - run: ./mcp-publisher publish
