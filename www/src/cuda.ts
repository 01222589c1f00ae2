// CUDA highlighting. It works on tokens, since a C++ grammar stumbles over `<<<` and `__global__`.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

const CUDA_NAME = /^(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3|cuda[A-Z]\w*|atomic[A-Z]\w*)$/;

const language = StreamLanguage.define({
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (style === "string" || style === "comment") return style;
    const text = stream.current();
    if (/^[*&]+$/.test(text)) return "operator";
    return CUDA_NAME.test(text) || text === "<<<" || text === ">>>" ? "macroName" : style;
  },
});

const classes = tagHighlighter([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.typeName, class: "code-keyword" },
  { tag: tags.macroName, class: "code-cuda" },
  { tag: [tags.number, tags.atom], class: "code-number" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.meta, class: "code-directive" },
]);

export const cuda: Extension = [language, syntaxHighlighting(classes)];
