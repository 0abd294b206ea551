"""Help for learners: the lesson, practice, hints and the recap of a round."""
