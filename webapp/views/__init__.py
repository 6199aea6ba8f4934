"""The pages and the forms that they post, one module for each screen."""
