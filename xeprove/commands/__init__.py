"""One module for each command. Each turns paths and settings into a report."""
