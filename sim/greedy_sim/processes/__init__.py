"""Helper processes that answer over pipes and never outlive their parent."""
