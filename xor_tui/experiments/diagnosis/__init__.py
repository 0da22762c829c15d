"""Why a training failed, and what would help."""
