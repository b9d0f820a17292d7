"""Files that ship with the program: translations, theme, icon and demo data."""

from pathlib import Path

ROOT = Path(__file__).parent
