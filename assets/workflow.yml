# Ralph works on each ready issue in a job of its own, and opens a pull request for it.
#
# In the repository's settings this needs:
# - the variable RALPH_INSTALL: a shell command that puts `ralph` on the PATH
# - in an organization, its Copilot policy "Allow use of Copilot CLI billed to the organization";
#   otherwise the secret COPILOT_GITHUB_TOKEN: a token that may make Copilot requests, and nothing else
# - Actions > General > "Allow GitHub Actions to create and approve pull requests"
name: Ralph

on:
  issues:
    types: [labeled]
  workflow_dispatch:
    inputs:
      label:
        description: Work on the open issues with this label
        default: ralph
        required: true

permissions: {}

defaults:
  run:
    shell: bash

env:
  INSTALL_RALPH: ${{ vars.RALPH_INSTALL }}
  ISSUE_LABEL: ${{ inputs.label || 'ralph' }}

jobs:
  list:
    if: github.event_name != 'issues' || github.event.label.name == 'ralph'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: read
      pull-requests: read
    outputs:
      issues: ${{ steps.ready.outputs.issues }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Ralph
        run: |
          if [ -z "$INSTALL_RALPH" ]; then
            echo "::error::Set the repository variable RALPH_INSTALL to a command that puts ralph on the PATH."
            exit 1
          fi
          bash -eo pipefail -c "$INSTALL_RALPH"

      - name: List the ready issues
        id: ready
        env:
          GH_TOKEN: ${{ github.token }}
          LABELLED: ${{ github.event.issue.number }}
        # An issue is ready when nothing open blocks it. A matrix holds at most 256 jobs.
        # Each label starts a run of its own, which keeps to that issue or to its sub-issues.
        # The list still goes by the label, since to name a stranger's issue would be to vouch for it.
        run: |
          issues=$(ralph run --github --repo "$GITHUB_REPOSITORY" --label "$ISSUE_LABEL" --dry-run --json |
            node -p 'JSON.stringify((JSON.parse(fs.readFileSync(0)).tasks ?? [])
              .filter((task) => task.status === "pending" && !task.dependsOn?.length)
              .filter((task) => !process.env.LABELLED || [task.id, ...task.partOf ?? []].includes(process.env.LABELLED))
              .map((task) => Number(task.id)).slice(0, 256))')
          echo "issues=$issues" | tee -a "$GITHUB_OUTPUT"

  work:
    name: Issue ${{ matrix.issue }}
    needs: list
    if: needs.list.outputs.issues != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        issue: ${{ fromJSON(needs.list.outputs.issues) }}
    # A second job for an issue waits for the first, then finds its pull request and does nothing.
    concurrency:
      group: ralph-issue-${{ matrix.issue }}
      cancel-in-progress: false
    permissions:
      contents: write
      copilot-requests: write
      issues: write
      pull-requests: write
    env:
      ISSUE_NUMBER: ${{ matrix.issue }}
    steps:
      # The job's token stays out of the checkout, where the agent could read it.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # Install here what the project's checks need.

      - name: Install Ralph
        run: bash -eo pipefail -c "$INSTALL_RALPH"

      - name: Prepare git
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          # Git gets the token from the environment of whoever runs it. Ralph keeps it out of the agent's.
          git config "credential.$GITHUB_SERVER_URL.helper" "!f() { echo username=x-access-token; echo \"password=\$GH_TOKEN\"; }; f"

      - name: Work on the issue
        id: ralph
        env:
          GH_TOKEN: ${{ github.token }}
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
          OWNER_TYPE: ${{ github.event.repository.owner.type }}
        # Ralph never forces a push, so each try gets a branch of its own.
        # Given the label, it leaves an issue alone that a stranger has rewritten since it was listed.
        run: |
          if [ -z "$COPILOT_GITHUB_TOKEN" ] && [ "$OWNER_TYPE" = User ]; then
            echo "::error::Set the repository secret COPILOT_GITHUB_TOKEN to a token that may make Copilot requests. The job's own token does so only in an organization."
            exit 1
          fi
          export COPILOT_GITHUB_TOKEN="${COPILOT_GITHUB_TOKEN:-$GH_TOKEN}"
          exec ralph run --issue "$ISSUE_NUMBER" --pr --plain --yes --repo "$GITHUB_REPOSITORY" --label "$ISSUE_LABEL" \
            --timeout 110m --branch "ralph/issue-$ISSUE_NUMBER-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"

      - name: Write the receipt
        if: always() && steps.ralph.outcome != 'skipped'
        run: ralph status --markdown >> "$GITHUB_STEP_SUMMARY" || echo "Ralph started no run for this issue." >> "$GITHUB_STEP_SUMMARY"

      # Ralph takes its label off itself, unless it was killed.
      - name: Take the label off
        if: failure() || cancelled()
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          node -e 'fetch(process.argv[1], { method: "DELETE", headers: { authorization: "Bearer " + process.env.GH_TOKEN } })' \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$ISSUE_NUMBER/labels/ralph:in-progress"
