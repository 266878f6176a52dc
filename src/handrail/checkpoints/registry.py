"""Every checkpoint. The hooks import only their own; the console works from this list."""

from handrail.checkpoints.clarity.checkpoint import CLARITY_GATE
from handrail.checkpoints.confidence.checkpoint import CONFIDENCE_FLAG

CHECKPOINTS = (CLARITY_GATE, CONFIDENCE_FLAG)
