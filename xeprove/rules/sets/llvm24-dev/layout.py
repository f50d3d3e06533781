"""LLVM main at commit 7e3c57157096, of 2026-10-25. Its layouts are those of 23.1."""

extends = "llvm23"
