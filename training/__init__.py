"""Example lines, and the script that fits the heads to them."""
