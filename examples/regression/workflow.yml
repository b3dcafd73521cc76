# Copy this to .github/workflows/ in a repository that has patterns/ and golden/.
name: Life regression
on: [push, pull_request]

permissions:
  contents: read
  checks: write

env:
  # Where lifebatch is kept, and the full hash of the commit to use.
  LIFEBATCH_URL: https://github.com/OWNER/lifebatch.git
  LIFEBATCH_COMMIT: COMMIT

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install lifebatch
        run: pip install "git+$LIFEBATCH_URL@$LIFEBATCH_COMMIT"
        env:
          LIFEBATCH_REQUIRE_NATIVE: "1"
      - name: Check each pattern against its golden file
        run: lifebatch run patterns -n expected --expect "golden/{stem}.rle" --report junit.xml
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: junit
          path: junit.xml
      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: mikepenz/action-junit-report@v6
        with:
          report_paths: junit.xml
