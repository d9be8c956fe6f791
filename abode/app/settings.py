"""A former name, until its callers have moved."""

from abode.settings import SettingsStore as SettingsStore
