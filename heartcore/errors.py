"""The one error whose message is meant for users. Any other exception is a bug."""


class HeartCoreError(Exception):
    """Input or a request that cannot be served; the message names the cause and the fix."""
