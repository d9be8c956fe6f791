"""The application: starting Qt, the main window, its tabs, menus, commands and settings."""
