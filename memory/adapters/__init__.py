"""MemLens inside other people's agents. Each module needs its own framework, so none is imported here."""
