"""Claims that only a kernel gives rise to: they concern several of its layouts at once."""
