"""One module for each group of commands. They are imported only when run, which keeps start-up quick."""
