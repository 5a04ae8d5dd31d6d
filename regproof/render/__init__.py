"""Formatting only: renderers turn checked values into text and decide nothing."""
