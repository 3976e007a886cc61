name: Registry

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  update:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - name: Look for a newer tag that has no pull request
        id: find
        run: |
          pinned=$(sed -n 's/^tag = "\(.*\)"$/\1/p' registry/pin.toml)
          git ls-remote --tags --refs https://github.com/KhronosGroup/OpenCL-Docs > "$RUNNER_TEMP/tags"
          tag=$({ echo "$pinned"; grep -Eo 'v[0-9]+(\.[0-9]+)+$' "$RUNNER_TEMP/tags"; } | sort --version-sort | tail -n 1)
          requests=$(gh pr list --state all --head "registry/$tag" --json number --jq length)
          if [ "$tag" != "$pinned" ] && [ "$requests" = 0 ]; then
            echo "tag=$tag" >> "$GITHUB_OUTPUT"
          fi
      - name: Update, and open a pull request
        if: steps.find.outputs.tag
        env:
          TAG: ${{ steps.find.outputs.tag }}
        run: |
          rustup update --no-self-update stable && rustup default stable
          cargo xtask diff HEAD "khronos:$TAG" --format markdown > "$RUNNER_TEMP/diff.md"
          # A refused update writes nothing, and becomes a draft for a maintainer to finish.
          draft=false
          cargo xtask gen --registry "$TAG" > "$RUNNER_TEMP/gen.txt" 2>&1 || draft=true

          git switch --create "registry/$TAG"
          git add --all
          git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit --allow-empty --message "Update the registry to $TAG"
          git push --force origin "registry/$TAG"

          # GitHub takes at most 65,536 characters. Breaks come first, and the job summary has it all.
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          head --bytes 65000 "$RUNNER_TEMP/diff.md" |
            gh pr create --draft="$draft" --title "Update the registry to $TAG" --body-file -
          sed 's/^/    /' "$RUNNER_TEMP/gen.txt" | head --bytes 65000 | gh pr comment "registry/$TAG" --body-file -
