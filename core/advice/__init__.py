"""Advice that has been tried: other settings and more data, each measured against the model on the same trials.

`nearby` lists the settings to try, `trials` measures them, `race` finds those that are clearly better, and `verdict`
says what that shows. `Advisor` plans the work.
"""

from core.advice.advisor import Advisor
from core.advice.verdict import Advice, Remedy

__all__ = ["Advice", "Advisor", "Remedy"]
