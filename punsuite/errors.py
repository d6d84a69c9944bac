"""The errors that reach users as a message, never as a traceback."""


class PunsuiteError(Exception):
    """Something went wrong while running. The command exits with `exit_status`."""

    exit_status = 1


class InputError(PunsuiteError, ValueError):
    """Bad usage or input. The message names the file, the record and the remedy."""

    exit_status = 2


class UnsupportedDataError(InputError):
    """The data set is valid, but lacks the fields that a task needs."""
