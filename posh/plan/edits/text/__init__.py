"""Operations on plain text, which know nothing of the model: patches, lines and fragments."""
