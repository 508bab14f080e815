"""The lesson: `steps` has its words, `code` what each button runs, and `results` what a run showed."""
