"""Makes kernels, tries them on the compiler, and reduces the failures to one reproducer for each bug."""
