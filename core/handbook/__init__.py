"""The handbook: versioned pages on three shelves. Some public pages are canned replies."""

from core.handbook.editing import publish, remove, restore, save
from core.handbook.pages import Page, canned_replies, history, list_pages, read_page
from core.handbook.paths import Shelf, path_of

__all__ = [
    "Page",
    "Shelf",
    "canned_replies",
    "history",
    "list_pages",
    "path_of",
    "publish",
    "read_page",
    "remove",
    "restore",
    "save",
]
