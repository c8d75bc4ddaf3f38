"""What the official run of the CRAC shared task needs of a submission."""
