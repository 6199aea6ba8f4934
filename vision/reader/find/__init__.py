"""The first stage: where the corner indices may be."""
