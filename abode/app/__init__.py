"""The application: starting Qt, the main window and its menus."""
