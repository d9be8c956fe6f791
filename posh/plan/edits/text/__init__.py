"""Operations on a plan's text: patches, lines, and cutting and inserting forms."""
