"""The Qt style sheet and palette, filled in from a theme."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from abode.settings import Appearance
from abode.style.theme import DARK, LIGHT, Theme, font

_SHEET = Template("""
QWidget { color: $ink; font-family: "$sans"; font-size: 13px; }
QWidget:disabled { color: $wire; }
QWidget[code="true"] { font-family: "$mono"; font-size: 12px; }
QMainWindow, QDialog, QMenuBar, QStatusBar, #panel, #bar { background: $card; }
#welcome { background: $canvas; }
#bar { border-bottom: 1px solid $border; }
QStatusBar { border-top: 1px solid $border; color: $soft; font-size: 12px; }
QStatusBar::item { border: none; }
QMenuBar::item { padding: 4px 10px; background: transparent; }
QMenuBar::item:selected, QMenu::item:selected { background: $tint; border-radius: 4px; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 5px 22px 5px 12px; }
QMenu::item:disabled { color: $wire; }
QMenu::separator { height: 1px; background: $rule; margin: 4px 6px; }
QToolTip { background: $card; color: $ink; border: 1px solid $border; padding: 5px; }
QSplitter::handle { background: $border; }
QAbstractScrollArea { border: none; background: $card; }
#canvas { background: $canvas; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QTreeView, QListView { outline: none; }
QTreeView::item, QListView::item { padding: 3px 4px; border: none; }
QTreeView::item:hover, QListView::item:hover { background: $rule; }
QTreeView::item:selected, QListView::item:selected { background: $tint; color: $ink; }
QAbstractItemView::indicator:unchecked, QCheckBox::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid $wire; border-radius: 2px; }
QComboBox { min-height: 26px; padding-left: 7px; }
QLineEdit, QPlainTextEdit[field="true"] {
    background: $card; border: 1px solid $border; border-radius: 6px; padding: 6px 7px;
    selection-background-color: $accent; selection-color: $on_accent; }
QPlainTextEdit[field="true"] { padding: 2px 3px; }
QLineEdit#compact { padding: 3px 6px; }
QLineEdit#cell { padding: 0 2px; border-radius: 3px; }
QLineEdit:focus, QPlainTextEdit[field="true"]:focus { border-color: $accent; }
QPlainTextEdit[field="true"]:disabled { color: $soft; background: $canvas; }
QPlainTextEdit[refused="true"], QPlainTextEdit[refused="true"]:focus { border-color: $error; }
QPushButton, QToolButton {
    background: $card; border: 1px solid $border; border-radius: 6px; padding: 5px 11px; }
QPushButton:hover, QToolButton:hover { background: $rule; }
QPushButton:focus, QToolButton:focus { border-color: $accent; }
QToolButton:checked { background: $tint; color: $action_ink; border-color: $accent; }
QToolButton::menu-indicator { image: none; }
QToolButton[flat="true"] { border-color: transparent; background: transparent; color: $soft;
    padding: 4px 8px; }
QToolButton[flat="true"]:hover { background: $rule; }
QToolButton[flat="true"]:disabled { color: $wire; }
QToolButton[flat="true"]:checked { background: $tint; color: $action_ink; border-color: transparent; }
QPushButton#primary { background: $accent; color: $on_accent; border-color: $accent; font-weight: 600;
    padding: 8px 18px; }
QPushButton#primary[small="true"] { padding: 5px 14px; }
QPushButton#primary:disabled { background: $rule; color: $soft; border-color: $border; }
QToolButton#mode { font-weight: 600; }
QToolButton#mode:checked { background: $collection; color: $on_accent; }
QSpinBox { min-height: 26px; padding-left: 4px; }
QProgressBar { background: $rule; border: none; border-radius: 3px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QHeaderView::section { background: $card; color: $soft; border: none; border-bottom: 1px solid $border;
    padding: 3px 6px; }
QLabel#pending { color: $warning; font-weight: 600; }
QLabel#clock { font-weight: 700; }
QLabel#verdict { font-size: 18px; font-weight: 700; }
QTabBar::tab { padding: 6px 4px 6px 12px; margin: 0 4px 0 0; border-radius: 6px; color: $soft; }
#panel_tabs::tab { padding: 3px 8px; }
#mode_tabs::tab { padding: 5px 2px; margin: 0 16px 0 0; border-radius: 0; background: transparent;
    border-bottom: 2px solid transparent; }
#mode_tabs::tab:hover, #mode_tabs::tab:selected { color: $ink; }
#mode_tabs::tab:selected { border-color: $accent; }
QTabBar::tab:hover { background: $rule; }
QTabBar::tab:selected { background: $tint; color: $action_ink; }
QTabBar QToolButton { padding: 0; }
QTabBar QToolButton[flat="true"] { padding: 0 3px; }
QLabel#heading { color: $soft; font-size: 11px; font-weight: 700; }
QLabel#hint { color: $soft; font-size: 12px; }
QLabel#signature { color: $soft; border-bottom: 1px solid $rule; padding: 4px 0; }
QLabel#brand { font-size: 30px; font-weight: 700; }
QLabel#error { color: $error; background: $error_tint; border-radius: 5px; padding: 5px 7px;
    font-size: 12px; }
#notice { background: $warning_tint; border-bottom: 1px solid $border; }
#completions, #plans { background: $card; border: 1px solid $border; border-radius: 6px; }
#completions { border-color: $wire; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::handle:hover { background: $wire; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")

_Role = QPalette.ColorRole
_PALETTE = {
    "card": (_Role.Window, _Role.Button, _Role.ToolTipBase),
    "ink": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "soft": (_Role.PlaceholderText,),
    "canvas": (_Role.Base, _Role.AlternateBase),  # in the dark, a spin box has no other outline
    "accent": (_Role.Highlight, _Role.Link),
    "on_accent": (_Role.HighlightedText,),
}


def theme_for(appearance: Appearance) -> Theme:
    """The theme of an appearance setting. For "system", it follows the desktop."""
    if appearance == "system":
        return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return DARK if appearance == "dark" else LIGHT


def apply_theme(window: QWidget, theme: Theme) -> None:
    """Set the application's palette and a window's style sheet."""
    palette = QPalette(theme["card"])
    for colour, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, theme[colour])
    QGuiApplication.setPalette(palette)
    colours = {role: colour.name() for role, colour in theme.items()}
    window.setStyleSheet(_SHEET.substitute(colours, sans=font("text").family(), mono=font("code").family()))
