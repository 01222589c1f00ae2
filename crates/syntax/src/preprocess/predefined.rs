//! The macros that exist before the first line.

use std::rc::Rc;

use lanelab_ir::{FileOrigin, Span};

use super::definition::{Computed, Form, Macro};
use super::{CUDA_ARCH, Preprocessor};
use crate::Options;
use crate::token::{Kind, Token};

/// The file that holds the `-D` options. It is not the user's to edit, but its macros are the program's.
pub(super) const COMMAND_LINE: &str = "<command line>";

impl Preprocessor<'_, '_> {
    /// Opens the definitions as files, so that a fault in `-D` has a place to be shown at.
    pub(super) fn predefine(&mut self, options: &Options, start: Span) {
        let computed = [("__FILE__", Computed::File), ("__LINE__", Computed::Line), ("__COUNTER__", Computed::Counter)];
        for (name, computed) in computed {
            let name = Token { is_library: true, ..Token::new(Kind::Ident, name, start) };
            self.macros.set(&name, Some(Rc::new(Macro::new(Form::Computed(computed), Vec::new()))));
        }
        let defines: String = options.defines.iter().map(|define| definition(define)).collect();
        self.open_text(COMMAND_LINE, &defines, start);
        if let Some(arch) = options.cuda_arch {
            // Passes share the source map, where a name stands for one text.
            self.open_text(&format!("<sm_{}>", arch / 10), &definition(&format!("{CUDA_ARCH}={arch}")), start);
        }
        self.open_text("<built in>", include_str!("predefined.h"), start);
    }

    fn open_text(&mut self, name: &str, text: &str, start: Span) {
        let id = self.sources.add(name, text, FileOrigin::Library);
        self.open_file(id, start);
    }
}

/// `NAME=VALUE` as a directive.
fn definition(option: &str) -> String {
    let (name, value) = option.lines().next().map_or(("", ""), |line| line.split_once('=').unwrap_or((line, "1")));
    format!("#define {name} {value}\n\n")
}
