"""The user's own classes as models on the page: those of the file that `--models` names, or those given to `bl.show`.

A request can only name one that is loaded, and choose numbers and listed choices for it. It never supplies code.
"""
