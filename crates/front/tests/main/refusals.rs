//! What lanelab lacks is refused by name, and only where the program reaches it.

use crate::{assert_marked_errors, compile_files, errors};

#[test]
fn missing_features_are_not_blamed_on_the_program() {
    for body in [
        r#"asm("bar.sync 0;");"#,
        "long double wide = rand(); wide *= 3;",
        "struct S { int f() { return 0; } }; auto method = &S::f;",
        "struct A {}; struct B : virtual A {}; B b;",
    ] {
        assert_marked_errors(&format!("#include <utility>\nint main() {{ {body} }} // unsupported"));
    }
}

#[test]
fn unreached_code_may_use_them() {
    assert_marked_errors(
        r#"struct A {}; struct B : virtual A {};
        int (A::*method)();
        __device__ void fence() { asm("membar.gl;"); }
        int main() {}"#,
    );
}

#[test]
fn a_header_is_checked_only_where_it_is_used() {
    let header = "inline void start() { pthread_create(); }\ninline int answer() { return 42; }";
    let compile = |call| {
        compile_files(&[("main.cu", &format!("#include \"book.h\"\nint main() {{ {call}; }}")), ("book.h", header)])
    };
    assert_eq!(errors(&compile("answer()")), []);
    assert_eq!(errors(&compile("start()")), [(1, "undeclared-name")]);
}

#[test]
fn an_unknown_vendor_name_may_be_our_lack() {
    let notes = |name| crate::compile(&format!("int main() {{ {name}(); }}")).diagnostics[0].notes.clone();
    assert_eq!(notes("cudaSomethingFromNextYear")[0].message.id, "maybe-not-in-lanelab");
    assert_eq!(notes("helper_that_was_never_written"), []);
}

#[test]
fn a_missing_library_stops_only_a_program_that_uses_it() {
    assert_marked_errors("#include <cublas_v2.h>\nint main() {}");
    assert_marked_errors(
        "#include <cublas_v2.h> // unsupported\nint main() { cublasHandle_t handle; cublasCreate(&handle); }",
    );
}
