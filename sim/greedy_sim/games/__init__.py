"""Rules, views, strategy base classes and game loops. Nothing here reads, writes or prints."""
