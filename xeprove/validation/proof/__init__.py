"""The trusted proofs. A bug in this package can make a false `proved`."""
