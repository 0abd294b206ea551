"""The table's sound: samples in, thuds out. Nothing here stores a sample or recognises speech."""
