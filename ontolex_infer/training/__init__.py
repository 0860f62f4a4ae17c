"""Fitting the learned method's model. Hiding a dictionary gives labels at no cost."""
