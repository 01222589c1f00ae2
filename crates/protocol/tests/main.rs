use lanelab_protocol::shape::{Part, rewrite, sites};
use lanelab_protocol::{Dim3, Project};

fn shapes(text: &str) -> (Option<[u32; 3]>, Option<[u32; 3]>) {
    let site = sites(text).pop().unwrap();
    (site.grid.map(Into::into), site.block.map(Into::into))
}

/// Checks the text that a new block gives, and that it reads back as that block.
#[track_caller]
fn block_becomes(before: &str, block: [u32; 3], after: &str) {
    let rewritten = rewrite(before, 0, Part::Block, block.into()).unwrap();
    assert_eq!(rewritten, after);
    assert_eq!(shapes(&rewritten).1, Some(block));
}

#[test]
fn finds_launches_but_not_in_comments_or_strings() {
    let text = "// a<<<1, 2>>>()\n/* b<<<1, 2>>> */ puts(\"\\\" c<<<1, 2>>>\"); char q = '\"';\nsum<T<int>, 4><<<2, 40, 0, s>>>(x);";
    let [site] = &sites(text)[..] else { panic!("one launch") };
    assert_eq!((site.kernel.as_str(), site.line, site.grid, site.block), ("sum", 3, Some(2.into()), Some(40.into())));
}

#[test]
fn reads_through_constants_and_arithmetic() {
    let text = "#define N (1 << 10) // items\nconst int side = 0x10u;\nint main() {
        dim3 block(side, side / 4), grid((N + block.x - 1) / block.x, block.z + 1);
        k<<<grid, block>>>(); }";
    assert_eq!(shapes(text), (Some([64, 2, 1]), Some([16, 4, 1])));
    assert_eq!(shapes("dim3 g = {2, 3}; auto b = dim3{4, 5, 6}; k<<<g, b>>>();"), (Some([2, 3, 1]), Some([4, 5, 6])));
    assert_eq!(shapes("int a = 2, b{40}; k<<<a, (b)>>>();"), (Some([2, 1, 1]), Some([40, 1, 1])));
}

#[test]
fn takes_the_declaration_that_is_in_scope() {
    let global = "const int n = 7; void f(int n) { int m = n; } void g() { const int n = 9; }";
    assert_eq!(shapes(&format!("{global} int main() {{ k<<<1, n>>>(); }}")).1, Some([7, 1, 1]));
    assert_eq!(shapes(&format!("{global} void h(int a, int n = 3) {{ k<<<1, n>>>(); }}")).1, None);
    assert_eq!(shapes(&format!("{global} void h() {{ for (int n = 1; n < 9; n++) {{ k<<<1, n>>>(); }} }}")).1, None);
}

#[test]
fn does_not_guess_what_only_a_run_would_tell() {
    for setup in [
        "int n = 32; n *= 2;",
        "int n = 32; scanf(\"%d\", &n);",
        "dim3 n(32); n.y = 2;",
        "int n = atoi(argv[1]);",
        "float f = 3; int n = 7 / f;",
        "#define n n\n",
        "#define S 1 + 1\nint n = S * 2;",
        "#if A\n#define n 1\n#else\n#define n 2\n#endif\n",
        "int n = 1 / 0;",
    ] {
        assert_eq!(shapes(&format!("{setup} k<<<1, n>>>();")).1, None, "{setup}");
    }
}

#[test]
fn rewrites_literals_and_dim3s() {
    block_becomes("k<<<2, 40>>>(); // 40", [64, 1, 1], "k<<<2, 64>>>(); // 40");
    block_becomes("k<<<2, 40>>>();", [32, 32, 2], "k<<<2, dim3(32, 32, 2)>>>();");
    block_becomes("k<<<2, 40>>>();", [40, 1, 2], "k<<<2, dim3(40, 1, 2)>>>();");
    block_becomes("k<<<2, dim3(8 /* x */, 4)>>>();", [40, 1, 1], "k<<<2, dim3(40 /* x */, 1)>>>();");
    block_becomes("dim3 g(2), b(40); k<<<g, b>>>();", [16, 4, 1], "dim3 g(2), b(16, 4); k<<<g, b>>>();");
    assert_eq!(
        rewrite("a<<<1, 1>>>(); b<<<1, 1>>>();", 1, Part::Grid, 5.into()).unwrap(),
        "a<<<1, 1>>>(); b<<<5, 1>>>();"
    );
    assert_eq!(rewrite("int main() {}", 0, Part::Grid, 5.into()), None);
}

#[test]
fn rewrites_the_constant_behind_a_size() {
    block_becomes(
        "#define B 40 // 线程\nk<<<(N + B - 1) / B, B>>>();",
        [64, 1, 1],
        "#define B 64 // 线程\nk<<<(N + B - 1) / B, B>>>();",
    );
    block_becomes("const int t = 8; k<<<1, dim3(t, t)>>>();", [16, 16, 1], "const int t = 16; k<<<1, dim3(t, t)>>>();");
    block_becomes("const int t = 8; k<<<1, t>>>();", [16, 4, 1], "const int t = 16; k<<<1, dim3(t, 4)>>>();");
}

#[test]
fn leaves_a_constant_that_another_size_needs() {
    block_becomes("const int n = 8; k<<<n, n>>>();", [40, 1, 1], "const int n = 8; k<<<n, 40>>>();");
    block_becomes("const int t = 8; k<<<1, dim3(t, t)>>>();", [32, 8, 1], "const int t = 8; k<<<1, dim3(32, t)>>>();");
    block_becomes("int n = f(); k<<<1, n>>>();", [16, 4, 1], "int n = f(); k<<<1, dim3(16, 4)>>>();");
}

#[test]
fn copes_with_text_cut_off_anywhere() {
    let text = "#define B (4)\\\n\ndim3 g(2, 'é'), b{B, 1}; /* 注释 */ auto s = R\"x(\")x\"; k<int><<<g, dim3(b.x, , 3)>>>(\"\\\\\");";
    for (cut, _) in text.char_indices() {
        for piece in [&text[..cut], &text[cut..]] {
            let launches = sites(piece).len();
            assert_eq!(rewrite(piece, 0, Part::Block, Dim3::new(3, 2, 1)).is_some(), launches == 1, "{piece}");
        }
    }
}

#[test]
fn a_stored_project_leaves_out_its_defaults() {
    let stored = r#"{"files":[{"name":"main.cu","text":"x"}],"device":"h100"}"#;
    assert_eq!(serde_json::to_string(&Project::new("x")).unwrap(), stored);
    assert_eq!(serde_json::from_str::<Project>(stored).unwrap(), Project::new("x"));
}
