use crate::parse;

/// Parses on a stack that is small for a build without optimisation.
fn codes(source: String) -> Vec<String> {
    let run = move || parse(&source).parsed.diagnostics.iter().map(|it| it.message.id.to_string()).collect();
    std::thread::Builder::new().stack_size(4 << 20).spawn(run).unwrap().join().unwrap()
}

/// Around, open, core, close.
const NESTINGS: &[[&str; 4]] = &[
    ["int x = @;", "(", "1", ")"],
    ["int x = @;", "f(", "1", ")"],
    ["int x = @;", "(int)", "1", ""],
    ["int x = @;", "!", "1", ""],
    ["int x = @;", "x = ", "1", ""],
    ["int x = @;", "x ? 1 : ", "1", ""],
    ["int x = @;", "{", "1", "}"],
    ["void f() { @ }", "{", "", "}"],
    ["void f() { @ }", "while (1)", ";", ""],
    ["int @;", "(", "x", ")"],
    ["template <class> struct V; @ x;", "V<", "int", ">"],
    ["@", "namespace n {", "", "}"],
    ["#if @\n#endif", "(", "1", ")"],
];

/// Those that use more of the limit at each level.
const COSTLY_NESTINGS: &[[&str; 4]] = &[
    ["int x = @;", "[] { return ", "1", "; }()"],
    ["@", "struct S { void f() {", "", "} };"],
    ["@", "struct S {", "", "};"],
    ["void f(@);", "int (*)(", "", ")"],
    ["template <@> int x;", "template <", "class", "> class"],
    ["int x = @;", "sizeof(int[", "1", "])"],
    ["int x = @;", "decltype(", "x", ")::y"],
    ["#define F(x) x\nint x = @;", "F(", "1", ")"],
];

const CHAINS: &[[&str; 4]] = &[
    ["int x = @;", "", "1", " + 2 * 3"],
    ["int x = @;", "", "x", ".y"],
    ["int x = (@);", "", "x", ", x"],
    ["int @;", "*", "x", ""],
    ["void f() { @ }", "if (1) {} else ", ";", ""],
];

fn repeated([around, open, core, close]: [&str; 4], count: usize) -> String {
    around.replace('@', &[&open.repeat(count), core, &close.repeat(count)].concat())
}

#[test]
fn deep_code_is_accepted_up_to_the_limit_and_refused_beyond_it() {
    for (shapes, count) in [(NESTINGS, 200), (COSTLY_NESTINGS, 50), (CHAINS, 1000)] {
        for &shape in shapes {
            assert_eq!(codes(repeated(shape, count)), [""; 0], "{shape:?}");
            assert_eq!(codes(repeated(shape, 1500)).len(), 1, "{shape:?}");
        }
    }
}

#[test]
fn chains_inside_chains_add_up() {
    let chain = " + 1".repeat(600);
    assert_eq!(codes(format!("int x = (1{chain}){chain};")), ["syntax-too-deep"]);
    assert_eq!(codes(format!("int x[] = {{1{chain}, 1{chain}, {}}};", "1 + 1,".repeat(2000))), [""; 0]);
}

#[test]
fn runaway_macros_and_headers_stop() {
    let doublings: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    assert_eq!(codes(doublings + "M40"), ["syntax-expansion-too-large"]);
    assert_eq!(codes("#include \"main.cu\"\n#include \"main.cu\"".to_owned()), ["syntax-include-too-deep"]);
}

#[test]
fn readings_that_are_taken_back_cannot_multiply() {
    let source = repeated(["template <class> struct V; int x = @;", "V<", "int", ">{}"], 60);
    assert!(codes(source).len() <= 1);
}

#[test]
fn errors_are_capped() {
    assert_eq!(codes("int = 1;\n".repeat(100)).len(), 20);
}
