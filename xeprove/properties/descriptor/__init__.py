"""Block descriptors on memory of any rank, against the 2-D surface that the hardware knows."""
