"""A class's folder, zip or course export, as entries."""
