"""The properties that only kernels and targets give rise to."""

HARDWARE_LIMITS = "hardware-limits"
SAME_IDS = "same-id-count"
CONSISTENT_LAYOUTS = "consistent-layouts"
