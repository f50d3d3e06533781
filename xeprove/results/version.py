"""The version of xeprove."""

VERSION = "0.1.0"
