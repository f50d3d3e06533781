- id: xeprove-gate
  name: xeprove gate
  description: Compare specs, rule files and kernels with a committed baseline.
  entry: xeprove gate
  language: python
  args: [specs, --baseline, xeprove-baseline.json, --cache, .xeprove-cache]
  # The gate sees every path on every run, or it would take the unchanged files for vanished ones.
  pass_filenames: false
  # A commit that only deletes a spec must be gated too.
  always_run: true
