# Copy this to .github/workflows/xeprove.yml. It expects requirements-ci.txt to pin xeprove.
name: xeprove
on: [pull_request, push]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -r requirements-ci.txt
      - uses: actions/cache@v5
        with:
          path: .xeprove-cache
          key: xeprove-${{ github.sha }}
          restore-keys: xeprove-
      - name: Gate
        run: >-
          xeprove gate specs --baseline xeprove-baseline.json --cache .xeprove-cache --jobs 2
          --report "markdown=$GITHUB_STEP_SUMMARY"
          --report html=xeprove-report/index.html
          --report sarif=xeprove-report/results.sarif
          --reproducers xeprove-report/reproducers
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: xeprove-report
          path: xeprove-report
      # Leave this step out if the repository does not have code scanning.
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: xeprove-report/results.sarif
