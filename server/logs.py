"""The server's log, which never holds what a user sent."""

import logging
import traceback


def _without_messages(record: logging.LogRecord) -> bool:
    """An exception's message could quote the user's data, so only its kind and place are logged."""
    if record.exc_info and (error := record.exc_info[1]):
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        record.exc_info = None
        record.exc_text = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return True


logger = logging.getLogger("uvicorn.error")
logger.addFilter(_without_messages)
