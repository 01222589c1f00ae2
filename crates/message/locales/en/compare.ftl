verdict-identical = identical
verdict-close = close
verdict-unspecified = unspecified
verdict-skipped = skipped
verdict-different = different
