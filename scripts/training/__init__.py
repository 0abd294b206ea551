"""Training the models in models/."""
