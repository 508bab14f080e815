"""Moving a user in and out of a store. Loaded only when it is used.

`importing` runs an import. `files` opens the file; `histories`, `items` and `chatgpt` read other programs' and
`format` reads our own; `joining` and `merging` save the one and the other, both through `arrival`.
"""
