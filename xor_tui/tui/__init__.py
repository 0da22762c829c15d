"""The full-screen lab."""

import os
import sys

# Textual reads these as it is imported. Only this package imports it, so here they are always in time.
# The kitty mode loses dead keys and input methods. On Windows it is on regardless, so it must be read.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "0" if sys.platform == "win32" else "1")
os.environ.setdefault("TEXTUAL_FPS", "1000")  # a frame need not wait; animation keeps its own pace
