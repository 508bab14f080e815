from memlens.ui import shell

shell.page("lab", title="Lab")
