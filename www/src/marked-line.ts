// The one highlighted line: the launch or the fault that the other views are showing.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Carries the offset at which the line starts. */
export const markLine = StateEffect.define<number | undefined>();

const mark = Decoration.line({ class: "cm-markedLine" });

export const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    for (const effect of effects) {
      if (effect.is(markLine)) return Decoration.set(effect.value === undefined ? [] : mark.range(effect.value));
    }
    return marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
