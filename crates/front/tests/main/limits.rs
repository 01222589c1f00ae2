//! No program overflows the stack or runs the compiler for ever.

use crate::{assert_marked_errors, compile, errors};

#[test]
fn runaway_compile_time_code_is_stopped() {
    assert_marked_errors("constexpr int spin() { for (;;) {} }\nint a[spin()]; // not-constant");
    assert_marked_errors("constexpr int dive(int n) { return dive(n + 1); }\nint a[dive(0)]; // not-constant");
    assert_marked_errors("template <class T> auto wrap(T x) { return wrap(&x); } // too-deep\nint main() { wrap(1); }");
    assert_marked_errors("template <int N> void next() { next<N + 1>(); } // too-deep\nint main() { next<0>(); }");
    assert_marked_errors("struct S { S inner; }; // incomplete-type");
}

#[test]
fn long_chains_compile() {
    let sum = format!("int main(int n, char **) {{ return n{}; }}", " + n".repeat(900));
    let cases: String = (0..300).map(|case| format!("case {case}: return {case};")).collect();
    let switch = format!("int main(int n, char **) {{ switch (n) {{ {cases} }} }}");
    for source in [sum, switch] {
        assert_eq!(errors(&compile(&source)), []);
    }
}

#[test]
fn huge_objects_are_refused_without_being_built() {
    assert_marked_errors("char bytes[1L << 40][1L << 40]; // incomplete-type");
    assert_marked_errors(
        "struct Big { char bytes[1L << 34]; };
        __global__ void k(Big big) {} // kernel-parameters-too-large
        int main() {}",
    );
}
