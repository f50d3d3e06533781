"""Plants one fault in real compiler output, and sets the validator's verdict beside the oracle's."""
