use lanelab_course::Term;
use lanelab_message::Language::{Chinese, English};

#[test]
fn search_finds_every_spelling_first() {
    let cases = [
        ("warp", "warp"),
        ("线程束", "warp"),
        ("板块", "block"),
        ("线程格", "grid"),
        ("執行緒", "thread"),
        ("暫存器", "register"),
        ("核函式", "kernel"),
        ("Workgroup", "block"),
        (" ＳＭ ", "sm"),
        ("cublas", "libraries"),
        ("fourier", "libraries"),
    ];
    for (query, id) in cases {
        assert_eq!(Term::search(query, English)[0].id, id, "{query}");
    }
}

#[test]
fn an_empty_search_lists_everything_and_nonsense_nothing() {
    assert_eq!(Term::search("", Chinese).len(), Term::all().len());
    assert!(Term::search("zzzz", Chinese).is_empty());
}
