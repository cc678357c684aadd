"""The person's own settings, and the workspace's."""

from sendoff.operations.definition import Effect

_FOR_THE_EDITOR = Effect.PERSON_ONLY | Effect.UNMASKED
