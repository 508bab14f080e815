from memlens.ui import shell

shell.page(
    "lab",
    title="Lab",
    intro="Memory trades **tokens** against **what is kept**. Mix your own in the sidebar, and see its score.",
)
