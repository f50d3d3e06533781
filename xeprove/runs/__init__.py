"""One module per job: each turns paths and settings into a report."""
