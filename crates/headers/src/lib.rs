//! lanelab's libraries: small headers, in the C++ that the front end compiles, over the built-ins of the IR.

use include_dir::{Dir, include_dir};

static INCLUDE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/include");

/// The header that comes before every program, as under nvcc.
pub const PRELUDE: &str = "cuda_runtime.h";

/// The text of `#include <name>`.
pub fn find(name: &str) -> Option<&'static str> {
    INCLUDE.get_file(name)?.contents_utf8()
}
