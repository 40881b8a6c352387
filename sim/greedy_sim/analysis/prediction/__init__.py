"""Replaying people's recorded choices past predictors."""
