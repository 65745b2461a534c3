# Regenerates from Homebox's newest release, and opens a pull request with the change report.
name: Follow Homebox

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: follow-homebox

defaults:
  run:
    shell: bash

jobs:
  regenerate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0
        with:
          persist-credentials: false
      - uses: actions/setup-node@395ad3262231945c25e8478fd5baf05154b1d79f
        with:
          node-version: 24
      - name: Look for a release that has had no pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=$(gh release view --repo sysadminsmedia/homebox --json tagName --jq .tagName)
          [[ $tag =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || { echo "Homebox's newest tag is not a version."; exit 1; }
          requests=$(gh pr list --state all --head "homebox-$tag" --json number --jq length)
          if [[ $tag != "$(jq --raw-output .version spec/lock.json)" && $requests == 0 ]]; then
            echo "TAG=$tag" >> "$GITHUB_ENV"
          fi
      - run: npm ci --ignore-scripts
        if: env.TAG
      - name: Regenerate
        if: env.TAG
        run: |
          export SPEC="https://raw.githubusercontent.com/sysadminsmedia/homebox/$TAG/backend/app/api/static/docs/swagger.json"
          if ! npx tsx codegen/main.ts 2>&1 | tee "$RUNNER_TEMP/report"; then
            # Code that no longer compiles gets a draft to mend. Any other failure happens again, and ends the run.
            npx tsx codegen/main.ts --force
            echo "DRAFT=true" >> "$GITHUB_ENV"
          fi
      - name: Open the pull request
        if: env.TAG
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # Indented, so that the report stays text. A pull request's body has a size limit.
          head --bytes 50000 "$RUNNER_TEMP/report" | sed 's/^/    /' > "$RUNNER_TEMP/body"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch --create "homebox-$TAG"
          git add spec generated docs/tools.md
          git commit --message "Regenerate from Homebox $TAG"
          gh auth setup-git
          git push --force origin "homebox-$TAG"
          gh pr create --head "homebox-$TAG" --title "Regenerate from Homebox $TAG" \
            --body-file "$RUNNER_TEMP/body" --draft="${DRAFT:-false}"
          # A pull request that a workflow opens does not start CI by itself.
          gh workflow run ci.yml --ref "homebox-$TAG"
