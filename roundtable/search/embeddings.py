"""Calls the embedding model, in OpenAI's format. Not through LiteLLM, which the API does not import."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from ssl import SSLContext

import httpx
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, FiniteFloat

from roundtable.config import EmbeddingModel
from roundtable.errors import Unavailable
from roundtable.loopback import is_loopback

Vectors = NDArray[np.float32]  # A row for each text, of length 1.

_TEXTS_A_CALL = 10  # The most that Qwen's service takes.
_ABOUT_THE_INPUT = (400, 413, 422)


class TextRefused(Unavailable):
    """The model answers, but not for this text. Sending it again is of no use."""


class _Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _Reply(BaseModel):
    data: list[_Embedding]


@dataclass(frozen=True)
class Embedder:
    entry: EmbeddingModel

    @property
    def id(self) -> str:
        """Vectors can be compared only if this is the same."""
        return sha256(self.entry.model.encode()).hexdigest()

    async def embed(self, texts: Sequence[str], seconds_a_call: float) -> Vectors:
        """No error quotes the provider, which may echo the key or the text."""
        rows: list[list[float]] = []
        try:
            async with self._client() as client:
                for start in range(0, len(texts), _TEXTS_A_CALL):
                    async with asyncio.timeout(seconds_a_call):
                        rows += await self._call(client, texts[start : start + _TEXTS_A_CALL])
            vectors = np.array(rows, np.float32)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ImportError) as error:
            raise Unavailable(f"The embedding model does not answer ({type(error).__name__}).") from None
        except ValueError:
            raise Unavailable("The embedding model does not answer with one vector for each text.") from None
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return unit

    def _client(self) -> httpx.AsyncClient:
        key = self.entry.api_key.get_secret_value().strip() if self.entry.api_key else ""
        if self.entry.unset_variables:
            raise Unavailable(f"The embedding model needs {' and '.join(self.entry.unset_variables)} to be set.")
        if not (key.isascii() and key.isprintable()):
            raise Unavailable("The API key of the embedding model holds characters that no key has.")
        address = httpx.URL(self.entry.api_base or "")
        return httpx.AsyncClient(
            base_url=address,
            headers={"X-Roundtable-Role": "embedding"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=None,
            verify=_certificates(),
            trust_env=not is_loopback(address.host),
        )

    async def _call(self, client: httpx.AsyncClient, texts: Sequence[str]) -> list[list[float]]:
        shortened = [text[: self.entry.max_chars] for text in texts]
        body = {"model": self.entry.model, "input": shortened, "encoding_format": "float"}
        response = await client.post("embeddings", json=body)
        if not response.is_success:
            fault = TextRefused if response.status_code in _ABOUT_THE_INPUT else Unavailable
            raise fault(f"The embedding model answers HTTP {response.status_code}.")
        found = sorted(_Reply.model_validate_json(response.content).data, key=lambda each: each.index)
        if len(found) != len(texts) or not all(each.embedding for each in found):
            raise ValueError
        return [each.embedding for each in found]


def packed(vectors: Vectors) -> bytes:
    return vectors.astype("<f2").tobytes()


def unpacked(content: bytes, count: int) -> Vectors:
    return np.frombuffer(content, "<f2").reshape(count, -1).astype(np.float32)


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()  # Loading them takes longer than a search.
