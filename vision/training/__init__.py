"""What makes the models: drawn scenes, labelled photos, suit photos, and the runs that learn from them."""
