"""A concurrent client for OpenAI-compatible chat servers, shared by `vpun_api` and the judge."""

from punsuite.chat.client import ChatClient
from punsuite.chat.request import Generation, Request
from punsuite.chat.transport import ServerError

__all__ = ["ChatClient", "Generation", "Request", "ServerError"]
