"""The menus: pages as values, and the moves that their options make."""
