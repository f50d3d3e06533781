"""When two layouts give elements to the same owners, and which transforms keep that so."""
